"""`read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends."""

from __future__ import annotations

import sys

from hookonce._process.ending import Ending
from hookonce._process.exchange import Exchange
from hookonce._process.streams import buffer_early_prints, drain_stdin
from hookonce._sdk.answers import approve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from hookonce._generated.types import Answer, OnError
    from hookonce._sdk.event import HookEvent

buffer_early_prints()

_current: Exchange | None = None


def adopt_exchange(exchange: Exchange) -> Exchange:
    """Make it the one that `read`, `respond` and `run` use, and that answers however the process ends."""
    global _current
    _current = exchange
    if exchange.is_real:
        exchange.script = Ending(exchange).script
    return exchange


def begin_exchange(on_error: str) -> Exchange:
    global _current
    is_valid = on_error in ("approve", "block")
    if _current is None or not (_current.is_real or _current.stdin is sys.stdin):
        _current = adopt_exchange(Exchange(on_error))
    _current.on_error = on_error if is_valid else "block"
    if not is_valid:
        # A misspelt "block" must not switch a guard off.
        problem = f'on_error must be "approve" or "block", not {on_error!r}'
        if not _current.is_real:
            raise ValueError(problem)
        _current.exit(_current.fail(problem))
    if _current.unreadable is not None:
        code = _current.fail(_current.unreadable)
        if _current.is_real:
            drain_stdin()
        _current.exit(code)
    return _current


def read(on_error: OnError = "approve") -> HookEvent:
    """Read the agent's event from stdin. Call it first, and end with `respond`. `run` does both.

    `on_error` says what happens if the input cannot be read, or the hook then raises, exits with a failure
    or gives a wrong answer. "approve" lets the agent go on. "block", for guards, refuses at "tool:before"
    and "permission:request", also when `event.deadline_ms` has passed. Either way the person is told.
    On unreadable input this answers and exits.

    From here on, prints and child processes write to stderr, so they cannot corrupt the answer.
    """
    exchange = begin_exchange(on_error)
    exchange.set_deadline(None)
    if exchange.script is not None:
        exchange.script.watch_for_exit()
    return exchange.event


def respond(answer: Answer) -> NoReturn:
    """Write the answer in the agent's own form, and exit with its code."""
    exchange = _current
    if exchange is None:
        exchange = begin_exchange("approve" if answer == approve() else "block")
    exchange.exit(exchange.answer(answer))


def run(handler: Callable[[HookEvent], Answer | None], on_error: OnError, deadline: float | None = None) -> NoReturn:
    """Read the event, give it to `handler`, and respond with what that returns. None approves.

    `on_error` is "approve" or "block", as in `read`. It also applies once `deadline` seconds have passed.
    Without a deadline, "block" at a gate has `event.deadline_ms`.
    """
    exchange = begin_exchange(on_error)
    try:
        if deadline is not None and not deadline > 0:
            raise ValueError(f"deadline must be a number of seconds above 0, not {deadline!r}")
        exchange.set_deadline(deadline)
        answer = handler(exchange.event)
    except BaseException as error:
        exchange.exit(exchange.end_by(error))
    respond(approve() if answer is None else answer)
