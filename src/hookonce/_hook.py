"""`read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends."""

from __future__ import annotations

import os
import sys

from hookonce import _streams
from hookonce._answers import AnswerError, Response, approve, render
from hookonce._event import HookEvent, event_of, reader_of
from hookonce._generated import labelled, reads_stderr, render_failure, salvage_event
from hookonce._payload import ParseError, PayloadDecoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType
    from typing import Any, NoReturn

    from hookonce._generated.types import Answer, OnError

_streams.buffer_early_prints()


class _Exchange:
    """The one event of this process, and its answer."""

    def __init__(self, on_error: str) -> None:
        self.on_error = on_error
        self.stdin = sys.stdin
        self.exit_code: int | None = None
        self.outputs: _streams.Outputs | None = None
        self.is_real = _streams.has_own_stdin()
        decoder = PayloadDecoder()
        self.unreadable: str | None = None
        try:
            payload = decoder.read(_streams.read_stdin if self.is_real else reader_of(sys.stdin))
            self.event = event_of(payload, os.environ, None)
        except Exception as error:
            self.unreadable = str(error) if isinstance(error, ParseError) else f"cannot read the input: {error!r}"
            self.event = HookEvent(salvage_event(decoder.start(), dict(os.environ)))
        if self.is_real:
            self.outputs = _streams.Outputs(reads_stderr(self.event._wire))

    def send(self, response: Response) -> int:
        """Write the answer and give the exit code. The first answer stands: a second would void both."""
        if self.exit_code is not None:
            return self.exit_code
        self.exit_code = response.exit_code
        if self.outputs is None:
            sys.stdout.write(response.stdout)
            sys.stderr.write(response.stderr)
            return self.exit_code
        self.outputs.write(response.stdout, response.stderr)
        for warning in response.warnings:
            if warning not in response.stderr:
                _streams.write_aside(labelled(warning) + "\n")
        return self.exit_code

    def answer(self, answer: Answer) -> int:
        try:
            return self.send(render(self.event, answer))
        except AnswerError as error:
            return self.fail(f"wrong answer: {error}")

    def fail(self, cause: str) -> int:
        return self.send(Response(render_failure(self.event._wire, self.on_error, cause)))

    def end_by(self, error: BaseException | None) -> int:
        """Answer for a hook that ended with this exception, or with none."""
        if error is None or (isinstance(error, SystemExit) and error.code in (None, 0)):
            return self.answer(approve())
        if isinstance(error, SystemExit):
            return self.fail(f"the hook exited with {error.code!r} and no answer")
        if isinstance(error, AnswerError):
            return self.fail(f"wrong answer: {error}")
        import traceback

        if self.is_real:
            _streams.write_aside("".join(traceback.format_exception(type(error), error, error.__traceback__)))
        return self.fail("the hook raised " + traceback.format_exception_only(type(error), error)[-1].strip())


class _Guard:
    """Answers for a script that called `read()` and then ends without `respond()`."""

    def __init__(self, exchange: _Exchange) -> None:
        import atexit

        self._exchange = exchange
        self._exit: SystemExit | None = None
        sys.excepthook = self._on_uncaught
        atexit.register(self._at_exit)
        # Python tells no exit handler the status. Only a trace of the outermost frame sees it go by.
        if sys.gettrace() is None:
            outermost = sys._getframe()
            while outermost.f_back is not None:
                outermost = outermost.f_back
            outermost.f_trace = self._trace
            outermost.f_trace_lines = False
            sys.settrace(_trace_nothing)

    def _trace(self, frame: FrameType, kind: str, argument: Any) -> Any:
        if kind == "exception" and isinstance(argument[1], SystemExit):
            self._exit = argument[1]
        return self._trace

    def _on_uncaught(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._exit = SystemExit(self._exchange.end_by(error))
        raise self._exit

    def _at_exit(self) -> None:
        code = self._exchange.end_by(self._exit)
        if code != ((self._exit and self._exit.code) or 0):
            self._leave_with(code)

    def _leave_with(self, code: int) -> None:
        """It is too late to raise SystemExit, so do the rest of Python's tidying by hand."""
        import atexit
        import contextlib
        import gc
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


_exchange: _Exchange | None = None
_guard: _Guard | None = None


def _begin(on_error: str) -> _Exchange:
    global _exchange
    is_valid = on_error in ("approve", "block")
    if _exchange is None or not (_exchange.is_real or _exchange.stdin is sys.stdin):
        _exchange = _Exchange(on_error)
    _exchange.on_error = on_error if is_valid else "block"
    if not is_valid:
        # A misspelt "block" must not switch a guard off.
        problem = f'on_error must be "approve" or "block", not {on_error!r}'
        raise SystemExit(_exchange.fail(problem)) if _exchange.is_real else ValueError(problem)
    if _exchange.unreadable is not None:
        code = _exchange.fail(_exchange.unreadable)
        if _exchange.is_real:
            _streams.drain_stdin()
        raise SystemExit(code)
    return _exchange


def read(on_error: OnError = "approve") -> HookEvent:
    """Read the agent's event from stdin. Call it first, and end with `respond`.

    `on_error` says what happens if the input cannot be read, or the hook then raises, exits with a failure
    or gives a wrong answer. "approve" lets the agent go on. "block", for guards, refuses at "tool:before"
    and "permission:request". Either way the person is told. On unreadable input this answers and exits.

    From here on, prints and child processes write to stderr, so they cannot corrupt the answer.
    """
    global _guard
    exchange = _begin(on_error)
    if exchange.is_real and _guard is None:
        _guard = _Guard(exchange)
    return exchange.event


def respond(answer: Answer) -> NoReturn:
    """Write the answer in the agent's own form, and exit with its code."""
    exchange = _exchange
    if exchange is None:
        exchange = _begin("approve" if answer == approve() else "block")
    raise SystemExit(exchange.answer(answer))


def run(handler: Callable[[HookEvent], Answer | None], on_error: OnError) -> NoReturn:
    """Read the event, give it to `handler`, and respond with what that returns. None approves.

    `on_error` is "approve" or "block", as in `read`.
    """
    exchange = _begin(on_error)
    try:
        answer = handler(exchange.event)
    except BaseException as error:
        raise SystemExit(exchange.end_by(error)) from None
    respond(approve() if answer is None else answer)
