"""What `doctor` starts: an agent, for its version; an entry, as its agent would; and a hook, on a harmless event."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from hookonce import parse
from hookonce._check.payloads import outside_any_agent, sample
from hookonce._check.process import run_hook
from hookonce._dispatch.call import PROBE_VARIABLE, launcher_command
from hookonce._dispatch.entry import PROBE_REFUSAL
from hookonce._dispatch.verdict import judge
from hookonce._generated.catalog import Agent
from hookonce._install.places import Scope
from hookonce._process.child import run_child
from hookonce._process.lookup import which

WAIT_SECONDS = 30
# No agent has this event, so a hook sees `unknown`, and has nothing to format, test or block.
PROBE_EVENT = {"hook_event_name": "HookonceDoctor", "session_id": "hookonce-doctor"}


def version_of(agent: Agent) -> str | None:
    program = which(agent.config.program) if agent.config.program else None
    if program is None:
        return None
    try:
        command = [program, *agent.config.version_arguments]
        done = run_child(command, b"", os.environ, WAIT_SECONDS, cwd=str(Path.home()), is_apart=True)
    except OSError:
        return None
    found = re.search(r"\d+\.\d+(\.\d+)*", done.stdout + done.stderr) if done.code == 0 else None
    return found[0] if found else None


def entry_fault(agent: Agent, scope: Scope, start: list[str] | None, is_gate: bool) -> str | None:
    """Why an event would not get to the dispatcher, or at a gate a refusal not back. No hook runs.

    `start` starts the entry. A bridge has none.
    """
    folder = _folder(scope)
    payload = sample(agent.id, "shell", {"command": "echo hello", "project": folder, "session": "hookonce-doctor"})
    assert payload is not None
    argv = start or [*launcher_command(str(scope.own_folder)), agent.id, "tool:before", str(WAIT_SECONDS)]
    env = {**outside_any_agent(), **payload.env, PROBE_VARIABLE: "1"}
    stdin = json.dumps(payload.data).encode() if is_gate else _probe_event(scope)
    try:
        output = run_hook(argv, stdin, folder, env, WAIT_SECONDS)
    except OSError as error:
        return f"Its shell does not start: {error.strerror}."
    if output.exit_code is None:
        return "Its entry did not end."
    if is_gate:
        verdict = judge(parse(payload.data, env=env).to_dict(), output.stdout, output.stderr, output.exit_code)
        is_sound = verdict.action == "block" and PROBE_REFUSAL in output.stdout + output.stderr
    else:
        is_sound = bool(output.trace)
    return None if is_sound else f"Its entry does not reach the hooks. {_last_line(output.stderr)}".strip()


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


def _folder(scope: Scope) -> str:
    return str(scope.root if scope.is_project else Path.cwd())


def _probe_event(scope: Scope) -> bytes:
    return json.dumps({**PROBE_EVENT, "cwd": _folder(scope)}).encode() + b"\n"


def _last_line(text: str) -> str:
    return "".join(text.strip().splitlines()[-1:])[:300].removeprefix("hookonce: ")
