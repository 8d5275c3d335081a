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

SHORTEST_WAIT = 0.001  # zero would switch the timer off


def call_at_deadline(seconds: float, expire: Callable[[], object]) -> None:
    """A signal interrupts even a regular expression that keeps other threads waiting. Windows has none to use."""
    seconds = max(seconds, SHORTEST_WAIT)
    if sys.platform != "win32" and _signal.getsignal(_signal.SIGALRM) == _signal.SIG_DFL:
        try:
            _signal.signal(_signal.SIGALRM, lambda *_: expire())
            _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGALRM])
            _signal.setitimer(_signal.ITIMER_REAL, seconds)
            return
        except ValueError:  # not the main thread
            pass
    _thread.start_new_thread(_sleep_and_call, (seconds, expire))


def _sleep_and_call(seconds: float, expire: Callable[[], object]) -> None:
    time.sleep(seconds)
    expire()
