"""Ending the processes that a hook started. While one holds the hook's stderr open, an agent may go on waiting."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys

assert sys.platform != "win32"  # for the type checker

LISTING_SECONDS = 1
MOST_LISTINGS = 4


def end_descendants() -> None:
    _end([os.getpid()], spares_first=True)


def end_tree(process: int, is_group: bool) -> None:
    """A child of ours, and all that it started."""
    _end([process], spares_first=False)
    with contextlib.suppress(OSError):
        if is_group:
            os.killpg(process, signal.SIGKILL)


def _end(found: list[int], spares_first: bool) -> None:
    """Each is stopped first: one that still ran could start another, which would be orphaned unseen."""
    try:
        stopped = int(spares_first)
        for _ in range(MOST_LISTINGS):
            _signal(found[stopped:], signal.SIGSTOP)
            stopped, known, children = len(found), set(found), _children()
            for process in found:
                found += [child for child in children.pop(process, []) if child not in known]
            if len(found) == stopped:
                break
    finally:
        _signal(found[spares_first:], signal.SIGKILL)


def _signal(processes: list[int], number: int) -> None:
    for process in processes:
        with contextlib.suppress(OSError):
            os.kill(process, number)


def _children() -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    for process, parent in _parents().items():
        children.setdefault(parent, []).append(process)
    return children


def _parents() -> dict[int, int]:
    if sys.platform == "linux":
        parents = {}
        for name in filter(str.isdecimal, os.listdir("/proc")):
            with contextlib.suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as status:
                parents[int(name)] = int(status.read().rpartition(b")")[2].split()[1])
        return parents
    listing = subprocess.check_output(["/bin/ps", "-A", "-o", "pid=", "-o", "ppid="], timeout=LISTING_SECONDS)
    return {int(process): int(parent) for process, parent in map(bytes.split, listing.splitlines())}
