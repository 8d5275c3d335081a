"""One process at a time for a file or a folder. The lock leaves no file, and ends with the process."""

from __future__ import annotations

import contextlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

WAIT_TIMEOUT = 0x102
TURN_MILLISECONDS = 200


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Where there is no lock to be had, as on some network file systems, it goes on without."""
    if sys.platform == "win32":
        import ctypes
        import hashlib

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateMutexW.restype = ctypes.c_void_p
        name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
        mutex = ctypes.c_void_p(kernel.CreateMutexW(None, False, f"Global\\hookonce-{name}"))
        try:
            while kernel.WaitForSingleObject(mutex, TURN_MILLISECONDS) == WAIT_TIMEOUT:
                pass  # One long wait would not hear Ctrl+C.
            yield
        finally:
            kernel.ReleaseMutex(mutex)
            kernel.CloseHandle(mutex)
    else:
        import fcntl

        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
