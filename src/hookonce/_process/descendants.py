"""Ending the processes that a hook started. While one holds the hook's stderr open, an agent may go on waiting."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys

LISTING_SECONDS = 1


def end_descendants() -> None:
    children: dict[int, list[int]] = {}
    for process, parent in _parents().items():
        children.setdefault(parent, []).append(process)
    waiting = children.pop(os.getpid(), [])
    for process in waiting:
        waiting += children.pop(process, [])
        with contextlib.suppress(OSError):
            os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))


def _parents() -> dict[int, int]:
    if sys.platform == "linux":
        parents = {}
        for name in filter(str.isdecimal, os.listdir("/proc")):
            with contextlib.suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as status:
                parents[int(name)] = int(status.read().rpartition(b")")[2].split()[1])
        return parents
    # Windows keeps a dead parent's id and gives it out again, so a listing there could name a stranger.
    if sys.platform == "win32":
        return {}
    listing = subprocess.check_output(["/bin/ps", "-A", "-o", "pid=", "-o", "ppid="], timeout=LISTING_SECONDS)
    return {int(process): int(parent) for process, parent in map(bytes.split, listing.splitlines())}
