"""The dispatcher's process, from its arguments to its exit code."""

from __future__ import annotations

import os
import sys

from hookonce._core.combine import render_combined
from hookonce._core.dialect import GATES, load_dialect, native_name_of
from hookonce._core.event import event_without_call
from hookonce._dispatch.call import ANSWERED, PROBE_VARIABLE, Call
from hookonce._dispatch.chain import Chain
from hookonce._dispatch.scopes import Scopes
from hookonce._dispatch.subject import Subject
from hookonce._generated.tables import ROUTES
from hookonce._process.exchange import Exchange
from hookonce._process.streams import drain_stdin, flush_prints
from hookonce._sdk.event import HookEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hookonce._sdk.payload import PayloadDecoder

PROBE_REFUSAL = "hookonce: this call is refused, because " + PROBE_VARIABLE + " is set."


def main(runtime: str | None = None) -> NoReturn:
    sys.excepthook = sys.__excepthook__  # the launcher silences a Python that cannot get this far
    call = Call(sys.argv[1:], runtime)
    _name_the_caller(call.agent)
    os.environ["HOOKONCE_TIMEOUT"] = str(max(int(call.limit), 1))
    exchange = _Dispatching(call)
    try:
        code = exchange.dispatch()
    except Exception as error:  # a fault of our own must not let a call through
        code = exchange.end_by(error)
    if exchange.unreadable is not None:
        drain_stdin()
    exchange.leave(code)


def _name_the_caller(agent: str) -> None:
    """Some agents run another's entries. Variables are inherited, so with both set the entry's own is the hint."""
    readers = [route for route in ROUTES.values() if agent in route.get("also_reads", {})]
    is_borrowed = any(os.environ.get(route["hook_variable"]) for route in readers)
    if agent and (not is_borrowed or os.environ.get(ROUTES[agent]["hook_variable"])):
        os.environ["HOOKONCE_CALLER"] = agent
    else:
        os.environ.pop("HOOKONCE_CALLER", None)


class _Dispatching(Exchange):
    def __init__(self, call: Call) -> None:
        self._call = call
        super().__init__("block")

    def read_event(self, decoder: PayloadDecoder) -> HookEvent:
        event = super().read_event(decoder)
        self._text = decoder.text()
        is_at_gate = self._call.event in GATES
        if not self._call.event or is_at_gate == (event.event in GATES) or not (is_at_gate or self.unreadable):
            return event
        # Unreadable input passes for a gate, which would hold a prompt. And a gate that passes for none is open.
        self.unreadable = self.unreadable or f"the input is for {self._call.event}, and does not read as that"
        dialect = load_dialect(event.dialect)
        return HookEvent(event_without_call({}, dict(os.environ), dialect, native_name_of(self._call.event, dialect)))

    def dispatch(self) -> int:
        if os.environ.get(PROBE_VARIABLE) and self.event.event in GATES:
            return self.answer({"action": "block", "message": PROBE_REFUSAL})
        if not self._call.is_users:
            os.chdir(self._call.folder)
            os.environ["PWD"] = self._call.folder
        subject = Subject(self.event._wire, self._text, self.unreadable)
        chain = Chain(self._call, subject, self.started + self._call.seconds)
        chain.run(Scopes(self._call, subject))
        answer = chain.answer()
        response = render_combined(subject.event, answer)
        failures = "".join(f"hookonce: {report['error']}\n" for report in chain.reports if report["error"])
        return self.send({**response, "stderr": response["stderr"] or failures, "hooks": chain.reports}, answer)

    def leave(self, code: int) -> NoReturn:
        flush_prints()
        os._exit(ANSWERED + code)
