"""Ending what a lone hook started, on Windows.

A job would do it, but would tie its children to the job of a virtual environment's python.exe, which ends them all
even after an answer in time.
"""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import byref, c_int64, c_long, c_size_t, c_ulong, c_void_p, c_wchar

assert sys.platform == "win32"  # for the type checker

OF_PROCESSES = 2
TERMINATE, QUERY = 1, 0x1000
THIS_PROCESS = c_void_p(-1)
MOST_PROCESSES = 1000  # a handler that still runs may keep starting more

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateToolhelp32Snapshot.restype = _kernel.OpenProcess.restype = c_void_p


class _Listed(ctypes.Structure):
    """PROCESSENTRY32W"""

    _fields_ = (
        ("size", c_ulong),
        ("usage", c_ulong),
        ("process", c_ulong),
        ("heap", c_size_t),
        ("module", c_ulong),
        ("threads", c_ulong),
        ("parent", c_ulong),
        ("priority", c_long),
        ("flags", c_ulong),
        ("program", c_wchar * 260),
    )


def end_descendants() -> None:
    """Their handles stay open until this process ends, so that no other takes their ids meanwhile."""
    starts = {os.getpid(): _start_of(THIS_PROCESS)}
    known = 0
    while known < len(starts) < MOST_PROCESSES:
        known = len(starts)
        for process, parent in _parents().items():
            if parent in starts and process not in starts:
                handle = c_void_p(_kernel.OpenProcess(TERMINATE | QUERY, False, process))
                # An older one is the child of an earlier process with the same id.
                if handle and (start := _start_of(handle)) >= starts[parent]:
                    starts[process] = start
                    _kernel.TerminateProcess(handle, 1)


def _start_of(handle: c_void_p) -> int:
    start, other = c_int64(), c_int64()
    _kernel.GetProcessTimes(handle, byref(start), byref(other), byref(other), byref(other))
    return start.value


def _parents() -> dict[int, int]:
    snapshot = c_void_p(_kernel.CreateToolhelp32Snapshot(OF_PROCESSES, 0))
    listed, parents = _Listed(size=ctypes.sizeof(_Listed)), {}
    read = _kernel.Process32FirstW
    while read(snapshot, byref(listed)):
        parents[listed.process], read = listed.parent, _kernel.Process32NextW
    _kernel.CloseHandle(snapshot)
    return parents
