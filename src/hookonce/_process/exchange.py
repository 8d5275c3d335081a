"""The one event of this process: reading it, its deadline, and its one answer."""

from __future__ import annotations

import _thread
import os
import sys
import time
from os import _exit  # `Ending` puts its own in the module

from hookonce._core.failure import render_failure, salvage_event
from hookonce._core.render import labelled
from hookonce._core.trace import trace_line
from hookonce._process.deadline import Alarm
from hookonce._process.script_end import ScriptEnd, WatchedExit
from hookonce._process.streams import (
    Outputs,
    has_own_stdin,
    is_stdin_ready,
    read_stdin,
    write_aside,
)
from hookonce._process.trace_file import append_to_trace
from hookonce._sdk.answers import AnswerError, approve, as_data, rendered
from hookonce._sdk.event import HookEvent, event_of, reader_of
from hookonce._sdk.payload import ParseError, PayloadDecoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hookonce._json_text import Json, Object

PIECES_OF_A_LARGE_INPUT = 4
LONGEST_DEADLINE = 10**6  # seconds; Windows's timers take little more


class Exchange:
    def __init__(self, on_error: str) -> None:
        self.on_error = on_error
        self.started = time.monotonic()
        self.trace = os.environ.get("HOOKONCE_TRACE", "")
        self.stdin = sys.stdin
        self.alarm = Alarm()
        self._sending = _thread.allocate_lock()
        self.exit_code: int | None = None
        self.outputs: Outputs | None = None
        self.script: ScriptEnd | None = None
        self.is_real = has_own_stdin()
        self.unreadable: str | None = None
        self.event = self.read_event(PayloadDecoder())
        if self.is_real:
            self.outputs = self.outputs or Outputs(self.event.reads_stderr)

    def read_event(self, decoder: PayloadDecoder) -> HookEvent:
        self._decoder, self._pieces = decoder, 0
        try:
            source = self._next_piece if self.is_real else reader_of(sys.stdin)
            return event_of(decoder.read(source, lambda: self.is_real and is_stdin_ready()), os.environ, None)
        except Exception as error:
            self.unreadable = str(error) if isinstance(error, ParseError) else f"cannot read the input: {error!r}"
            return HookEvent(salvage_event(decoder.start(), dict(os.environ)))
        finally:
            self.alarm.cancel()
            del self._decoder  # it holds the whole input

    def _next_piece(self, size: int) -> bytes:
        """Input can be made so large that reading it outlasts the agent. Its start then has to give the deadline."""
        self._pieces += 1
        if self._pieces == PIECES_OF_A_LARGE_INPUT and self.on_error == "block":
            self.event = HookEvent(salvage_event(self._decoder.start(), dict(os.environ)))
            self.set_deadline(None)
        return read_stdin(size)

    def send(self, response: Object, answer: Json = None, error: str | None = None) -> int:
        """Write the answer and give the exit code. The first answer stands: a second would void both."""
        with self._sending:
            if self.exit_code is not None:
                return self.exit_code
            self.exit_code = code = int(response["exitCode"])
            if self.outputs is None:
                sys.stdout.write(response["stdout"])
                sys.stderr.write(response["stderr"])
            else:
                self.outputs.write(response["stdout"], response["stderr"])
                for warning in response["warnings"]:
                    if warning not in response["stderr"]:
                        write_aside(labelled(warning) + "\n")
            if self.trace:
                self._append_trace(response, answer, error)
            return code

    def _append_trace(self, response: Object, answer: Json, error: str | None) -> None:
        duration = time.monotonic() - self.started
        times = int((time.time() - duration) * 1000), int(duration * 1000)
        problem = append_to_trace(self.trace, trace_line(self.event._wire, answer, error, response, *times))
        if problem is not None and self.is_real:
            write_aside(f"hookonce: cannot write the trace: {problem}\n")

    def answer(self, answer: object) -> int:
        try:
            data = as_data(answer)
            return self.send(rendered(self.event, data), data)
        except AnswerError as error:
            return self.fail(f"wrong answer: {error}")

    def set_deadline(self, seconds: float | None) -> None:
        """Without one, a guard gets what the agent allows."""
        allowed = self.event.deadline_ms if self.on_error == "block" else None
        limit = allowed if seconds is None else int(min(seconds, LONGEST_DEADLINE) * 1000)
        if self.is_real and limit is not None:
            self.alarm.set(self.started + limit / 1000 - time.monotonic(), lambda: self._expire(limit))

    def _expire(self, limit: int) -> None:
        if self._sending.locked():  # this interrupted the answer, which must be finished
            return
        is_late = self.exit_code is None
        self.outputs = self.outputs or Outputs(self.event.reads_stderr)
        code = self.fail(f"the hook did not answer within {limit} ms")
        try:
            if is_late:
                self._sending.acquire()  # a child's end wakes the handler, which must not exit before the others' end
                os.closerange(1, 3)  # the handler may still run, and its next child must inherit neither
                _end_descendants()
        finally:
            self.leave(code)

    def leave(self, code: int) -> NoReturn:
        _exit(code)

    def exit(self, code: int) -> NoReturn:
        raise (SystemExit(code) if self.script is None else WatchedExit(code, self.script)) from None

    def fail(self, cause: str) -> int:
        return self.send(render_failure(self.event._wire, self.on_error, cause), error=cause)

    def end_by(self, error: BaseException | None, is_printed: bool = False) -> int:
        """Answer for a hook that ended with this exception, or with none."""
        with self._sending:
            if self.exit_code is not None and (error is None or isinstance(error, SystemExit)):
                return self.exit_code
        if error is None or (isinstance(error, SystemExit) and error.code in (None, 0)):
            return self.answer(approve())
        if isinstance(error, SystemExit):
            return self.fail(f"the hook exited with {error.code!r} and no answer")
        if isinstance(error, AnswerError):
            return self.fail(f"wrong answer: {error}")
        import traceback

        if self.is_real and not is_printed:
            write_aside("".join(traceback.format_exception(type(error), error, error.__traceback__)))
        return self.fail("the hook raised " + traceback.format_exception_only(type(error), error)[-1].strip())


def _end_descendants() -> None:
    if sys.platform == "win32":
        from hookonce._process.windows_descendants import end_descendants
    else:
        from hookonce._process.descendants import end_descendants
    end_descendants()
