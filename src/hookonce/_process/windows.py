"""What a hook needs of Windows, and Python does not offer: jobs, a timer that signals, and whole appends."""

from __future__ import annotations

import ctypes
import msvcrt
import sys
from ctypes import c_int64, c_size_t, c_ulong, c_void_p

assert sys.platform == "win32"  # for the type checker

EXTENDED_LIMITS, KILL_ON_CLOSE = 9, 0x2000
APPEND_DATA, SHARE_ALL, OPEN_ALWAYS = 4, 7, 4
NO_HANDLE = c_void_p(-1).value
LONGEST_TIMER = 2**32 - 2

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.CreateFileW.restype = c_void_p
_timer = c_void_p()


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags matter."""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_ulong),
        ("working_set", c_size_t * 2),
        ("processes", c_ulong),
        ("affinity", c_size_t),
        ("priority", c_ulong * 2),
        ("transfers", c_int64 * 6),
        ("memory", c_size_t * 4),
    )


class Job:
    """A process and all that it starts. Windows gives a dead parent's id out again, so no listing can tell them."""

    def __init__(self, process: int = -1) -> None:
        """`process` is a handle, by default this process's. Raises OSError."""
        self._handle = c_void_p(_kernel.CreateJobObjectW(None, None))
        if not _kernel.AssignProcessToJobObject(self._handle, c_void_p(process)):
            raise ctypes.WinError(ctypes.get_last_error())

    def end(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)

    def end_at_exit(self) -> None:
        """This process may be in it, and keeps its own exit code."""
        limits = _Limits(flags=KILL_ON_CLOSE)
        _kernel.SetInformationJobObject(self._handle, EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))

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
        send, wait = ctypes.CDLL("ucrtbase")["raise"], c_ulong(min(int(seconds * 1000), LONGEST_TIMER))
        _kernel.CreateTimerQueueTimer(ctypes.byref(_timer), None, send, c_void_p(signal), wait, 0, 0)


def open_for_whole_appends(path: str) -> int:
    """A descriptor. With O_APPEND, C seeks and then writes, so two processes can write over each other."""
    handle = _kernel.CreateFileW(path, APPEND_DATA, SHARE_ALL, None, OPEN_ALWAYS, 0, None)
    if handle == NO_HANDLE:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, 0)
