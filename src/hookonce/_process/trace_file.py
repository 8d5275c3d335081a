"""Appending to the trace, which must never delay or change an answer."""

from __future__ import annotations

import os

# Without O_NONBLOCK, a named pipe that nobody reads would hang the hook.
APPENDING = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def append_to_trace(path: str, line: str) -> str | None:
    """Gives why it failed, if it did. One write, so that the lines of hooks that run at once do not mix."""
    try:
        descriptor = os.open(path, APPENDING, 0o600)
        try:
            is_whole = os.write(descriptor, line.encode()) == len(line)
        finally:
            os.close(descriptor)
    except OSError as error:
        return str(error.strerror)
    return None if is_whole else "the line was cut short"
