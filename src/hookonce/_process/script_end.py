"""What ended the script. Python tells no exit handler, so this goes by what no library can replace."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

UNCLAIMED_MONITORS = (4, 3)  # the other numbers are meant for debuggers, coverage, profilers and optimizers


class ScriptEnd:
    """A script has ended well only if its outermost frame has returned, or its status is seen to be 0."""

    def __init__(self) -> None:
        self._frame: FrameType | None = _outermost_frame()
        self._exit: SystemExit | None = None
        self._last_words: str | None = None

    def seen_exit(self) -> SystemExit | None:
        """None if an exception has ended the script, or an exit that was not seen."""
        returns = [function.__code__.co_code[-2] for function in (lambda: None, lambda value: value)]
        has_returned = self._frame is not None and self._frame.f_code.co_code[self._frame.f_lasti] in returns
        return SystemExit(0) if has_returned else self._exit

    def crash(self) -> BaseException | None:
        """Python keeps an uncaught exception there before it calls any excepthook."""
        return getattr(sys, "last_value", None)

    def exit_by_fork(self) -> SystemExit | None:
        """An exit that was not seen: a fork finishes Python's clean-up, and ends with its status.

        None in that fork, and where there is no need or no way.
        """
        if sys.platform == "win32" or self.seen_exit() or self.crash() or self.is_running():
            return None
        import signal

        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # the script's own setting could take the status away
        try:
            fork = os.fork()
        except (OSError, RuntimeError):
            return None
        if fork == 0:
            return None
        status = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
        return SystemExit(status and (self._last_words or status))

    def note_exit(self, code: object) -> None:
        """Not the exception itself, which holds the script's frames."""
        self._exit = SystemExit(code)

    def is_running(self) -> bool:
        return _outermost_frame() is self._frame

    def watch_for_exit(self) -> None:
        """Before Python 3.12, only a trace sees an exit go by, and that slows all code. `exit_by_fork` spares it."""
        if sys.version_info >= (3, 12):
            monitoring = sys.monitoring
            for tool in UNCLAIMED_MONITORS:
                if monitoring.get_tool(tool) is None:
                    monitoring.use_tool_id(tool, "hookonce")
                    monitoring.register_callback(tool, monitoring.events.PY_UNWIND, self._on_unwind)
                    monitoring.set_events(tool, monitoring.events.PY_UNWIND)
                    break
        elif sys.platform != "win32":
            self._listen_for_last_words()
        elif sys.gettrace() is None and self._frame is not None:
            self._frame.f_trace, self._frame.f_trace_lines = self._on_trace, False
            sys.settrace(lambda *_: None)

    def _listen_for_last_words(self) -> None:
        """The text of `sys.exit("why")` is the first that Python writes with no code running."""
        if sys.__stderr__ is None:
            return
        write = sys.__stderr__.write

        def listening_write(text: str) -> int:
            if self._last_words is None and sys._getframe().f_back is None:
                self._last_words = text
            return write(text)

        sys.__stderr__.write = listening_write  # type: ignore[method-assign]

    def let_go(self) -> None:
        """The frame holds the script's variables, which Python is about to close."""
        self._frame = None

    def _on_unwind(self, code: CodeType, offset: int, error: BaseException) -> None:
        if isinstance(error, SystemExit) and sys._getframe(1) is self._frame:
            self.note_exit(error.code)

    def _on_trace(self, frame: FrameType, kind: str, argument: Any) -> Any:
        if kind == "exception":
            self._exit = None
            if isinstance(argument[1], SystemExit):
                self.note_exit(argument[1].code)
        return self._on_trace


class WatchedExit(SystemExit):
    """Notices when Python itself asks for its code: then no `except` or `finally` has made another end of it."""

    def __init__(self, code: int, script: ScriptEnd) -> None:
        super().__init__(code)
        self._script = script

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if name == "code" and sys._getframe().f_back is None:
            self._script.note_exit(value)
        return value


def _outermost_frame() -> FrameType:
    """Of the main thread."""
    frame, threading = sys._getframe(), sys.modules.get("threading")
    if threading is not None:
        frame = sys._current_frames().get(threading.main_thread().ident, frame)
    while frame.f_back is not None:
        frame = frame.f_back
    return frame
