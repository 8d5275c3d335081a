"""Hooks that their agent does not wait for."""

import time
from pathlib import Path

LONGEST_WAIT = 5


def wait_for_hooks() -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while _is_hook_running() and time.monotonic() < deadline:
        time.sleep(0.05)


def _is_hook_running() -> bool:
    for process in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if any(mark in process.read_bytes().lower() for mark in (b"probe.py", b"/hooks/", b"hookonce.pyz")):
                return True
        except OSError:  # it has just ended
            continue
    return False
