"""One installer at a time in a scope. The lock leaves no file, and ends with the process."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator

from hookonce._install.places import Scope

WAIT_TIMEOUT = 0x102
TURN_MILLISECONDS = 200


@contextlib.contextmanager
def locked(scope: Scope) -> Iterator[None]:
    """Where there is no lock to be had, as on some network file systems, `commit` still notices another writer."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateMutexW.restype = ctypes.c_void_p
        name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(scope.root)))).hexdigest()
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

        descriptor = os.open(scope.root, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
