"""How a hook's process ends: always with an answer and its exit code, and without wasted time."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from _io import BufferedReader, BufferedWriter, FileIO, TextIOWrapper

from hookonce._process.streams import flush_prints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType
    from typing import Any, NoReturn

OUR_DESCRIPTORS = 6  # the standard three, our copies of stdout and stderr, and the one that lists them


class Ending:
    """Calls `finish` with what ends the script (an exception, or None), and exits with the code it gives."""

    def __init__(self, finish: Callable[[BaseException | None], int]) -> None:
        self._finish = finish
        self._exit: SystemExit | None = None
        self._process = os.getpid()
        self._usual_excepthook = sys.excepthook
        self._earlier_handlers = atexit._ncallbacks()
        sys.excepthook = self._on_uncaught
        atexit.register(self._at_exit)

    def watch_for_exit(self) -> None:
        """Python tells no exit handler the status. Only a trace of the outermost frame sees it go by."""
        if sys.gettrace() is not None:  # a debugger's, or our own
            return
        outermost = sys._getframe()
        while outermost.f_back is not None:
            outermost = outermost.f_back
        outermost.f_trace = self._trace
        outermost.f_trace_lines = False
        sys.settrace(_trace_nothing)

    def stop_watching(self) -> None:
        """Tracing slows every call a little."""
        if sys.gettrace() is _trace_nothing:
            sys.settrace(None)

    def _trace(self, frame: FrameType, kind: str, argument: Any) -> Any:
        if kind == "exception" and isinstance(argument[1], SystemExit):
            self._exit = SystemExit(argument[1].code)  # not the original, which keeps the script's frames alive
        elif kind == "return" and frame.f_code.co_code[frame.f_lasti] == _trace_nothing.__code__.co_code[-2]:
            self._exit = None  # its last instruction is `return None`, so the script caught the exit
        return self._trace

    def _on_uncaught(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if os.getpid() != self._process:
            self._usual_excepthook(kind, error, trace)
            return
        self._finish(error)
        self._exit = SystemExit(1)  # what Python is about to do

    def _at_exit(self) -> None:
        self.stop_watching()
        if os.getpid() != self._process:  # a fork of the hook does not answer for it
            return
        code = self._finish(self._exit)
        if self._earlier_handlers == 0 and _has_nothing_to_tidy():
            flush_prints()
            os._exit(code)
        if code != ((self._exit and self._exit.code) or 0):
            self._tidy_and_leave(code)

    def _tidy_and_leave(self, code: int) -> NoReturn:
        """It is too late to raise SystemExit, so do what matters of Python's teardown by hand."""
        import contextlib
        import io

        atexit.unregister(self._at_exit)
        atexit._run_exitfuncs()
        for value in gc.get_objects():
            with contextlib.suppress(Exception):
                if isinstance(value, io.IOBase):
                    value.flush()
        os._exit(code)


def _trace_nothing(frame: FrameType, kind: str, argument: Any) -> None:
    return None


def _has_nothing_to_tidy() -> bool:
    """Whether Python's teardown would only free memory. It takes about as long as all that hookonce does.

    Threads have been joined by now. What is left to do belongs to files, to other objects with a
    finalizer, and to compiled packages, which we cannot look into.
    """
    try:
        if len(os.listdir("/dev/fd")) > OUR_DESCRIPTORS:
            return False
    except OSError:  # Windows
        return False
    for kind in set(map(type, gc.get_objects())) - {FileIO, BufferedReader, BufferedWriter, TextIOWrapper}:
        if hasattr(kind, "__del__"):
            return False
    for module in sys.modules.values():
        file = str(module.__dict__.get("__file__")) if type(module) is type(sys) else ""
        if "-packages" in file and file.endswith((".so", ".pyd")):
            return False
    return True
