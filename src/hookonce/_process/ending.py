"""How a hook's process ends: with an answer, then Python's own clean-up, then the answer's exit code."""

from __future__ import annotations

import atexit
import codecs
import gc
import os
import sys
from _io import BufferedReader, BufferedWriter, FileIO, TextIOWrapper
from os import _exit

from hookonce._process.script_end import ScriptEnd
from hookonce._process.streams import flush_prints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from hookonce._process.exchange import Exchange

OUR_DESCRIPTORS = 6  # the standard three, our copies of stdout and stderr, and the one that lists them


class Ending:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._process = os.getpid()
        self.script = ScriptEnd()
        # Python drops the arguments of exit handlers when all have run, also those that are older than this one.
        atexit.register(id, _WhenDropped(self._after_exit_handlers))
        os._exit = self._exit_at_once

    def _is_a_fork(self) -> bool:
        """A fork of the hook does not answer for it."""
        return os.getpid() != self._process

    def _exit_at_once(self, status: int) -> NoReturn:
        exchange = self._exchange
        if self._is_a_fork():
            _exit(status)
        if status == 0 and not self.script.is_running():  # an exit handler's
            _exit(self._answer())
        _exit(0 if status == 0 and exchange.exit_code is None else exchange.end_by(SystemExit(status)))

    def _after_exit_handlers(self) -> None:
        if self._exchange.exit_code is None and not self._is_a_fork():
            flush_prints()
            if (seen := self.script.exit_by_fork()) is not None:
                _exit(self._exchange.end_by(seen))
        if not self._is_a_fork():
            self._leave(self._answer())
        self.script.let_go()

    def _answer(self) -> int:
        exchange, seen, crash = self._exchange, self.script.seen_exit(), self.script.crash()
        if seen is None and crash is None:
            return exchange.fail("the hook exited with an unknown status and no answer")
        return exchange.end_by(seen or crash, is_printed=True)

    def _leave(self, code: int) -> None:
        if _has_nothing_to_tidy():
            flush_prints()
            _exit(code)
        self._exchange.alarm.wait_for_threads()
        seen = self.script.seen_exit()
        if seen is None or (seen.code or 0) != code:
            # It is too late for SystemExit. Python drops its codecs' handlers after it has closed all modules.
            codecs.register_error("hookonce", _WhenDropped(_exit, code))  # type: ignore[arg-type]


class _WhenDropped:
    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._function, self._arguments = function, arguments

    def __call__(self) -> None:
        self._function(*self._arguments)

    __del__ = __call__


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
    harmless = {FileIO, BufferedReader, BufferedWriter, TextIOWrapper, _WhenDropped}
    for kind in set(map(type, gc.get_objects())) - harmless:
        if hasattr(kind, "__del__"):
            return False
    for module in sys.modules.values():
        file = str(module.__dict__.get("__file__")) if type(module) is type(sys) else ""
        if "-packages" in file and file.endswith((".so", ".pyd")):
            return False
    return True
