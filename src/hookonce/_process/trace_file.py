"""Appending to the trace, which must never delay or change an answer."""

from __future__ import annotations

import os
import sys


def append_to_trace(path: str, line: str) -> str | None:
    """Gives why it failed, if it did. One write, so that the lines of hooks that run at once do not mix."""
    try:
        descriptor = open_to_append(path)
        try:
            is_whole = os.write(descriptor, line.encode()) == len(line)
        finally:
            os.close(descriptor)
    except OSError as error:
        return str(error.strerror)
    return None if is_whole else "the line was cut short"


def open_to_append(path: str) -> int:
    if sys.platform == "win32":
        from hookonce._process.windows import open_for_whole_appends

        return open_for_whole_appends(path)
    # Without O_NONBLOCK, a named pipe that nobody reads would hang the hook.
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o600)
