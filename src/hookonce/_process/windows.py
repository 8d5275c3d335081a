"""What a hook needs of Windows, and Python does not offer: jobs, a timer that signals, and whole appends."""

from __future__ import annotations

import ctypes
import msvcrt
import sys
from ctypes import c_size_t, c_ulong, c_void_p

assert sys.platform == "win32"  # for the type checker

READ_DATA, APPEND_DATA, SHARE_ALL, OPEN_ALWAYS, EXCLUSIVE = 1, 4, 7, 4, 2
NO_HANDLE = c_void_p(-1).value

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.CreateFileW.restype = c_void_p
_timer = c_void_p()


class _Position(ctypes.Structure):
    """OVERLAPPED"""

    _fields_ = (("internal", c_size_t * 2), ("low", c_ulong), ("high", c_ulong), ("event", c_void_p))


class Job:
    """A process and all that it starts, even those whose parent has ended."""

    def __init__(self, process: int) -> None:
        """`process` is a handle. Raises OSError."""
        self._handle = c_void_p(_kernel.CreateJobObjectW(None, None))
        if not _kernel.AssignProcessToJobObject(self._handle, c_void_p(process)):
            raise ctypes.WinError(ctypes.get_last_error())

    def end(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


def resume(process: int) -> None:
    """`subprocess` keeps no handle of the thread, which ResumeThread would need."""
    if ctypes.WinDLL("ntdll").NtResumeProcess(c_void_p(process)) != 0:
        raise OSError("it could not be resumed")


def signal_after(seconds: float, signal: int) -> None:
    """Windows's own thread calls C's `raise`. No Python thread could: a regular expression keeps them all waiting.

    This replaces any earlier setting.
    """
    if _timer:
        _kernel.DeleteTimerQueueTimer(None, _timer, None)
    if sys.maxsize > 2**32:  # With 32 bits, a timer and `raise` pass their arguments differently.
        send, wait = ctypes.CDLL("ucrtbase")["raise"], c_ulong(int(seconds * 1000))
        _kernel.CreateTimerQueueTimer(ctypes.byref(_timer), None, send, c_void_p(signal), wait, 0, 0)


def open_for_whole_appends(path: str) -> int:
    """A descriptor, to be closed soon. With O_APPEND, C seeks and then writes, so writers can overlay each other."""
    handle = _kernel.CreateFileW(path, READ_DATA | APPEND_DATA, SHARE_ALL, None, OPEN_ALWAYS, 0, None)
    if handle == NO_HANDLE:
        raise ctypes.WinError(ctypes.get_last_error())
    # Not every file system appends in one step. A lock keeps readers from its byte, so that is far past the end.
    _kernel.LockFileEx(c_void_p(handle), EXCLUSIVE, 0, 1, 0, ctypes.byref(_Position(high=2**30)))
    return msvcrt.open_osfhandle(handle, 0)
