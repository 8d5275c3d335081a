"""Starts the dispatcher for one of an agent's events, and reads its answer. hooks.js does the same in JavaScript."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from subprocess import PIPE
from typing import Any, NamedTuple

Json = dict[str, Any]

SECONDS = 3600


class Answer(NamedTuple):
    action: str = "approve"
    message: str = ""
    input: Json | None = None
    output: str | None = None
    context: str = ""
    notice: str = ""

    @property
    def is_refusal(self) -> bool:
        return self.action in ("block", "halt")

    def unconfirmed(self) -> Answer:
        """What an `ask` becomes when nobody says yes."""
        message = f"{self.message}\nThis needs the person's confirmation, which was not given."
        return self._replace(action="block", message=message)


class Dispatcher(NamedTuple):
    command: Sequence[str]
    options: Sequence[str] = ()
    folder: str | None = None
    """Where it starts, if not where the agent works."""


class Call(NamedTuple):
    agent: str
    hook: str
    """The event's name."""
    event: Json
    facts: Json
    """What the event lacks, with `cwd`."""
    is_gate: bool = False


def run_hooks(dispatcher: Dispatcher, call: Call) -> Answer:
    """The one answer of all hooks."""
    # The agent's folder may be in a container, or gone.
    usual = [dispatcher.folder, call.facts.get("projectDir"), call.facts["cwd"]]
    folder = next((each for each in usual if each and os.path.isdir(each)), os.path.expanduser("~"))
    words = [call.agent, "tool:before" if call.is_gate else "other", str(SECONDS)]
    try:
        stdout, stderr = _communicate([*dispatcher.command, *words, *dispatcher.options], folder, _encoded(call))
        if not stdout.startswith(b"{"):
            said = stderr.decode(errors="replace").strip().rpartition("\n")[2]
            return failure(call.is_gate, said or "the hooks gave no answer")
        return Answer(**{key: value for key, value in json.loads(stdout).items() if key in Answer._fields})
    except (OSError, ValueError, RecursionError, subprocess.TimeoutExpired) as error:
        return failure(call.is_gate, f"the hooks could not run: {error}")


def _communicate(command: list[str], folder: str, payload: bytes) -> tuple[bytes, bytes]:
    with _started(command, {**os.environ, "PWD": folder}, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        try:
            return process.communicate(payload, SECONDS)
        except BaseException:
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            raise


def _started(command: list[str], env: dict[str, str], **options: Any) -> subprocess.Popen[bytes]:
    """Apart from the agent: it can be ended whole, and has no terminal from which to take the person's answers."""
    if sys.platform != "win32":
        return subprocess.Popen(command, env=env, start_new_session=True, **options)
    line = subprocess.list2cmdline(command)
    if command[0].endswith(".cmd"):
        # cmd reads its line as code. What it takes from a variable, within quotes, stays text.
        env = {**env, "HOOKONCE_LAUNCHER": command[0]}
        cmd = os.path.join(env.get("SYSTEMROOT", "C:\\Windows"), "System32", "cmd.exe")
        line = f'"{cmd}" /d /v:off /s /c ""%HOOKONCE_LAUNCHER%" {" ".join(command[1:])}"'
    return subprocess.Popen(line, env=env, creationflags=subprocess.CREATE_NO_WINDOW, **options)


def failure(blocks: bool, cause: str) -> Answer:
    notice = f"hookonce: {cause.removeprefix('hookonce: ')}"
    return Answer("block", notice, notice=notice) if blocks else Answer(notice=notice)


def joined(texts: Iterable[str | None], separator: str = "\n") -> str:
    return separator.join(filter(None, texts))


def _encoded(call: Call) -> bytes:
    payload = {"hookonce": {"version": 1, "agent": call.agent}, "hook": call.hook, **call.facts, "event": call.event}
    text = json.dumps(payload, default=str, skipkeys=True)
    if "NaN" in text or "Infinity" in text:  # Python reads and writes these, and JSON has neither.
        text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    return text.encode() + b"\n"
