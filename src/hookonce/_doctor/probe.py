"""What `doctor` starts: an agent, for its version; an entry, as its agent would; and a hook, on a harmless event."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from hookonce import parse
from hookonce._check.payloads import outside_any_agent, sample
from hookonce._check.process import run_hook
from hookonce._dispatch.call import PROBE_VARIABLE, launcher_command
from hookonce._dispatch.entry import PROBE_REFUSAL
from hookonce._dispatch.verdict import judge
from hookonce._generated.catalog import Agent
from hookonce._install.installed import Slot
from hookonce._install.places import Scope
from hookonce._process.child import run_child, shell_command

WAIT_SECONDS = 30
# No agent has this event, so a hook sees `unknown`, and has nothing to format, test or block.
PROBE_EVENT = {"hook_event_name": "HookonceDoctor", "session_id": "hookonce-doctor"}


def version_of(agent: Agent) -> str | None:
    program = shutil.which(agent.config.program) if agent.config.program else None
    if program is None:
        return None
    try:
        command = [program, *agent.config.version_arguments]
        done = run_child(command, b"", os.environ, WAIT_SECONDS, cwd=str(Path.home()), is_apart=True)
    except OSError:
        return None
    found = re.search(r"\d+\.\d+(\.\d+)*", done.stdout + done.stderr) if done.code == 0 else None
    return found[0] if found else None


def entry_fault(agent: Agent, scope: Scope, gate: Slot | None) -> str | None:
    """Why a refusal would not get from the dispatcher to the agent. No hook runs. A bridge has no `gate`."""
    folder = _folder(scope)
    payload = sample(agent.id, "shell", {"command": "echo hello", "project": folder, "session": "hookonce-doctor"})
    assert payload is not None
    launcher = [*launcher_command(str(scope.own_folder)), agent.id, "tool:before", str(WAIT_SECONDS)]
    env = {**outside_any_agent(), **payload.env, PROBE_VARIABLE: "1"}
    try:
        argv = _in_its_shell(agent, gate.handler) if gate else launcher
        output = run_hook(argv, json.dumps(payload.data).encode(), folder, env, WAIT_SECONDS)
    except OSError as error:
        return f"Its shell does not start: {error.strerror}."
    if output.exit_code is None:
        return "Its entry did not end."
    verdict = judge(parse(payload.data, env=env).to_dict(), output.stdout, output.stderr, output.exit_code)
    if verdict.action == "block" and PROBE_REFUSAL in output.stdout + output.stderr:
        return None
    return f"Its entry does not reach the hooks. {_last_line(output.stderr)}".strip()


def hook_reports(scope: Scope) -> list[dict[str, Any]] | str:
    """What the dispatcher says of each function and program, or else why it did not run."""
    argv = [*launcher_command(str(scope.own_folder)), "claude-code", "other", str(WAIT_SECONDS), "--alone", "--probe"]
    try:
        output = run_hook(argv, _probe_event(scope), _folder(scope), outside_any_agent(), WAIT_SECONDS + 5)
    except OSError as error:
        return f"Its launcher does not start: {error.strerror}."
    reports: list[dict[str, Any]] | None = output.trace.get("response", {}).get("hooks")
    return f"Its entry does not reach the hooks. {_last_line(output.stderr)}".strip() if reports is None else reports


def first_hook_error(command: list[str], scope: Scope) -> str | None:
    """For a hook that is stored as the first release did it, in the words of the dispatcher's reports."""
    try:
        output = run_hook(command, _probe_event(scope), _folder(scope), outside_any_agent(), WAIT_SECONDS)
    except OSError as error:
        return f"it cannot start {command[0]}: {error.strerror}"
    if output.exit_code is None:
        return "it did not answer"
    is_sound = output.exit_code in (0, 2) and "can't open file" not in output.stderr
    return output.trace.get("error") if is_sound else f"it exited with {output.exit_code}: {_last_line(output.stderr)}"


def _in_its_shell(agent: Agent, handler: dict[str, Any]) -> list[str]:
    entry = agent.config.entry
    if sys.platform != "win32":
        shells = {"user": os.environ.get("SHELL"), "bash": shutil.which("bash")}
        return [shells.get(entry.shell) or "/bin/sh", "-c", str(handler.get("bash") or handler.get("command"))]
    command = str(handler.get("commandWindows") or handler.get("powershell") or handler.get("command"))
    if "$sh_or_cmd" in entry.handler.values():
        return shell_command(command)
    if entry.handler["command"] == "$sh" and command == handler.get("command"):
        return ["sh", "-c", command]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", command]


def _folder(scope: Scope) -> str:
    return str(scope.root if scope.is_project else Path.cwd())


def _probe_event(scope: Scope) -> bytes:
    return json.dumps({**PROBE_EVENT, "cwd": _folder(scope)}).encode() + b"\n"


def _last_line(text: str) -> str:
    return "".join(text.strip().splitlines()[-1:])[:300].removeprefix("hookonce: ")
