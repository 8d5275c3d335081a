"""The shell that `hookonce launch continue` gives to cn: it runs the hooks on a command, and then the real shell."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import sys
from typing import NoReturn

from .starter import Answer, Call, Dispatcher, Json, joined, run_hooks

SESSION_VARIABLE = "HOOKONCE_SESSION_ID"
USUAL_SHELL = "/bin/bash"


def main(settings: Json, arguments: list[str]) -> NoReturn:
    """`settings` has the `dispatcher`, and the person's own `shell`."""
    if not re.fullmatch(r"(-[a-z]+ )*-[a-z]*c", " ".join(arguments[:-1])):
        _refuse(f"hookonce: this shell only runs `-c COMMAND`, which hooks can judge. It was given {arguments}.")
    os.environ.pop("SHELL", None)
    os.environ.update({"SHELL": settings["shell"]} if settings["shell"] else {})
    # cn ends a command that takes too long, and the hook must end with it.
    signal.signal(signal.SIGTERM, lambda *_: _refuse("hookonce: ended while a hook was running."))
    facts = {"sessionId": os.environ.pop(SESSION_VARIABLE, ""), "cwd": os.getcwd()}
    event = {"tool": "Bash", "input": {"command": arguments[-1]}}
    answer = run_hooks(Dispatcher(*settings["dispatcher"]), Call("continue", "before_tool", event, facts, is_gate=True))
    _apply(answer, [settings["shell"] or USUAL_SHELL, *arguments])


def _apply(answer: Answer, shell: list[str]) -> NoReturn:
    is_told = not answer.notice or _tell_the_person(answer.notice)
    remarks = joined([answer.context, None if is_told or answer.notice == answer.message else answer.notice])
    answer = answer.unconfirmed() if answer.action == "ask" else answer
    if answer.is_refusal:
        _refuse(joined([answer.message or "Blocked by a hook.", remarks], "\n\n"))
    command = shell[-1] if answer.input is None else answer.input.get("command")
    if not isinstance(command, str):
        _refuse("hookonce: a hook changed the call to one without a command.")
    if remarks:
        _write(1, f"{remarks}\n")
    if sys.platform != "win32":  # Python ignores these, and the command would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(shell[0], [*shell[:-1], command])
    except (OSError, ValueError) as error:
        _refuse(f"hookonce: cannot start {shell[0]}: {error}")


def _tell_the_person(notice: str) -> bool:
    """On the terminal, or else on cn's stderr. Our own output goes to the model."""
    for place in ("/dev/tty", f"/proc/{os.getppid()}/fd/2"):
        with contextlib.suppress(OSError):
            descriptor = os.open(place, os.O_WRONLY | os.O_APPEND | getattr(os, "O_NONBLOCK", 0))
            _write(descriptor, notice)
            return True
    return False


def _write(descriptor: int, text: str) -> None:
    with open(descriptor, "w", encoding="utf-8", errors="replace", closefd=False) as stream:
        print(text, file=stream)


def _refuse(reason: str) -> NoReturn:
    """cn reports a failure as one only if stderr says something."""
    _write(2, reason)
    sys.exit(1)
