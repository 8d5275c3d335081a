"""Running a child to its end, within a time limit and a limit on what it prints. Every child is started here."""

from __future__ import annotations

import sys
import time

from hookonce._process.finished import Finished

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence


def run_child(
    command: Sequence[str] | Callable[[], object],
    stdin: bytes,
    env: Mapping[str, str],
    seconds: float | None,
    *,
    cwd: str | None = None,
    is_merged: bool = False,
    is_apart: bool = False,
    drain_seconds: float = 0,
) -> Finished:
    """Raises OSError if it cannot be started. Past a limit it is ended, with its children.

    A function runs in a fork, and must end it. `is_merged` sends stdout to stderr. `is_apart` gives the child a
    session of its own, with no terminal. What it leaves running is waited for only for `drain_seconds`.
    """
    done = Finished()
    deadline = time.monotonic() + seconds if seconds is not None else float("inf")
    if sys.platform == "win32":
        from hookonce._process.windows_child import WindowsChild

        assert not callable(command)
        child = WindowsChild(command, env, cwd, is_merged)
    else:
        from hookonce._process.posix_child import PosixChild

        child = PosixChild(command, env, cwd, is_merged, is_apart)
    try:
        child.pump(stdin, done, deadline, drain_seconds)
    finally:
        child.finish()
    if done.code is None:
        done.fault = done.fault or f"did not answer within {round(seconds or 0, 1):g} s"
    elif done.fault is not None:
        done.code = None
    return done


def shell_command(line: str) -> list[str]:
    """The argv that runs a line in this system's shell."""
    if sys.platform == "win32":
        from hookonce._process.windows_commands import cmd_words

        return [*cmd_words(), line]
    return ["/bin/sh", "-c", line]
