"""Calling a function at a deadline, even if the hook is busy or stuck."""

from __future__ import annotations

import _thread
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Callable
else:
    import _signal  # `signal` imports `enum`

LONGEST_START = 1
SHORTEST_WAIT = 0.001  # zero would switch the timer off
DEADLINE_SIGNAL = getattr(_signal, "SIGALRM", _signal.SIGTERM)  # Windows lacks the first, and never sends the second


class Alarm:
    """It takes both a thread and a signal, and the first to come rings.

    A regular expression keeps threads waiting, and `os.system` keeps Python's signal handlers waiting.
    """

    def __init__(self) -> None:
        self._expire: Callable[[], object] | None = None
        self._ringing = _thread.allocate_lock()
        self._starting: list[_thread.LockType] = []

    def set(self, seconds: float, expire: Callable[[], object]) -> None:
        """This replaces any earlier setting."""
        self._expire = expire
        seconds = max(seconds, SHORTEST_WAIT)
        try:
            if _signal.getsignal(DEADLINE_SIGNAL) in (_signal.SIG_DFL, self._ring):
                _signal.signal(DEADLINE_SIGNAL, self._ring)
                _send_signal_after(seconds)
        except (ValueError, ImportError):  # not the main thread, or a Python without ctypes
            pass
        starting = _thread.allocate_lock()
        starting.acquire()
        try:
            _thread.start_new_thread(self._sleep_and_ring, (seconds, expire, starting))
        except RuntimeError:  # under a limit on processes or memory, the signal must do
            return
        self._starting.append(starting)

    def wait_for_threads(self) -> None:
        """Until each has begun. One that begins during Python's teardown can crash the process."""
        while self._starting:
            self._starting.pop().acquire(timeout=LONGEST_START)

    @property
    def is_set(self) -> bool:
        return self._expire is not None

    def cancel(self) -> None:
        self._expire = None

    def _sleep_and_ring(self, seconds: float, expire: Callable[[], object], starting: _thread.LockType) -> None:
        starting.release()
        time.sleep(seconds)
        if self._expire is expire:
            self._ring()

    def _ring(self, *_: object) -> None:
        if self._expire is not None and self._ringing.acquire(blocking=False):
            self._expire()


def _send_signal_after(seconds: float) -> None:
    if sys.platform == "win32":
        from hookonce._process.windows import signal_after

        signal_after(seconds, DEADLINE_SIGNAL)
    else:
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
