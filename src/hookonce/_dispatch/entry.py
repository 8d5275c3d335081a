"""The dispatcher's process, from its arguments to its exit code."""

from __future__ import annotations

import os
import sys
import time

from hookonce import parse
from hookonce._core.combine import render_combined
from hookonce._core.dialect import GATES, load_dialect, native_name_of
from hookonce._core.event import event_without_call
from hookonce._core.failure import failure_answer, render_failure
from hookonce._core.outcome import HOLDING
from hookonce._dispatch.call import ANSWERED, PROBE_VARIABLE, Call
from hookonce._dispatch.causes import said_in
from hookonce._dispatch.chain import Chain
from hookonce._dispatch.scopes import Scopes
from hookonce._dispatch.subject import Subject
from hookonce._generated.tables import ROUTES
from hookonce._json_text import to_json
from hookonce._process.exchange import Exchange
from hookonce._process.streams import drain_stdin, flush_prints
from hookonce._project import project_of, typed_command
from hookonce._sdk.event import HookEvent
from hookonce._state import has_overrides, is_logging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hookonce._dispatch.overruling import Overruling
    from hookonce._json_text import Object
    from hookonce._sdk.payload import PayloadDecoder

PROBE_REFUSAL = "hookonce: this call is refused, because " + PROBE_VARIABLE + " is set."
FOR_THE_PERSON = ("allow", "pause", "resume", "why")
HOW_TO_ALLOW = (
    "This needs the person's confirmation. Tell them why, and ask them to run this in their own terminal: {}\n"
    "You must not run it. Once they have, make exactly the same call again."
)
LOGGING_SECONDS = 2


def main(runtime: str | None = None) -> NoReturn:
    sys.excepthook = sys.__excepthook__  # the launcher silences a Python that cannot get this far
    if sys.argv[3:4] and sys.argv[3] in FOR_THE_PERSON:
        from hookonce._person.standalone import run_command

        place = Call(sys.argv[1:3], runtime)
        sys.exit(ANSWERED + run_command(sys.argv[3:], place.own_folder))
    call = Call(sys.argv[1:], runtime)
    _name_the_caller(call.agent)
    if call.is_managed:
        _shut_out_the_users_python()
    os.environ["HOOKONCE_TIMEOUT"] = str(max(int(call.limit), 1))
    exchange = _Dispatching(call)
    try:
        code = exchange.dispatch()
    except Exception as error:  # a fault of our own must not let a call through
        code = exchange.end_by(error)
    if exchange.unreadable is not None:
        drain_stdin()
    exchange.leave(code)


def _shut_out_the_users_python() -> None:
    """For an organisation's hooks that are Python scripts."""
    for name in [name for name in os.environ if name.startswith("PYTHON")]:
        del os.environ[name]
    os.environ["PYTHONNOUSERSITE"] = "1"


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
        field = ROUTES.get(event.caller, {}).get("event_field")
        if field and self._call.event not in ("", "other") and not self.unreadable and field not in event.raw:
            name = native_name_of(self._call.event, load_dialect(event.dialect))
            self._text = to_json({field: name, **event._wire["raw"]})
            event = parse(self._text, caller=event.caller, env=os.environ)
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
        scopes, overruling = Scopes(self._call, subject), self._overruling()
        is_alone = self._call.has("--alone")
        scopes.notices += overruling.announcements() if overruling and not is_alone else []
        chain = Chain(self._call, subject, self.started + self._call.seconds, overruling)
        chain.run(scopes)
        meant, answer = chain.answers()
        response = render_combined(subject.event, answer)
        failures = "".join(f"hookonce: {report['error']}\n" for report in chain.reports if report["error"])
        response = {**response, "stderr": response["stderr"] or failures, "hooks": chain.reports}
        if is_alone:
            return self.send({**response, "causes": chain.causes}, answer)
        allowed = overruling.allowed_ids if overruling else []
        asked = said_in(meant)["action"]
        given = asked if response["applied"] == answer["action"] else response["applied"]
        if overruling and given in ("block", "halt"):
            overruling.give_back()
            allowed = []
        if chain.causes or allowed:
            facts = {"asked": asked, "given": given, "allowed": allowed, "hookMs": chain.times}
            decision = self._record(response, answer, facts, chain.causes, scopes.masks())
            if decision and _waits_for_consent(answer, response, chain.causes):
                response = self._asking_for(decision, answer, response)
        return self.send(response, answer)

    def fail(self, cause: str) -> int:
        if not self._call.has("--alone"):
            answer = failure_answer(self.event._wire, self.on_error, cause)
            causes = [{"action": answer["action"], "error": cause, "final": True}]
            facts = dict.fromkeys(["asked", "given"], said_in(answer)["action"])
            self._record(render_failure(self.event._wire, self.on_error, cause), answer, facts, causes, [])
        return super().fail(cause)

    def _project(self) -> str:
        return project_of((self.event.project_dir or ".") if self._call.is_users else self._call.folder)

    def _overruling(self) -> Overruling | None:
        call = self._call
        if call.is_managed or (call.has("--alone") and not call.has("--overruled")) or not has_overrides():
            return None
        from hookonce._dispatch.overruling import Overruling

        return Overruling(call, self.event._wire, self._project())

    def _record(
        self, response: Object, answer: Object, facts: Object, causes: list[Object], masks: list[str]
    ) -> str | None:
        """Whatever goes wrong here, or takes long, the answer is given as it stands."""
        if not is_logging():
            return None

        def set_deadline() -> None:
            if not self.alarm.is_set:
                self.alarm.set(LOGGING_SECONDS, lambda: self.leave(self.send(response, answer)))

        try:
            from hookonce._dispatch.record import record_decision

            own = {
                "project": self._project(),
                "scope": self._call.folder,
                "ms": int((time.monotonic() - self.started) * 1000),
            }
            return record_decision(self.event._wire, {**own, **facts}, causes, masks, set_deadline)
        except Exception:
            return None
        finally:
            self.alarm.cancel()

    def _asking_for(self, decision: str, answer: Object, response: Object) -> Object:
        command = typed_command(self._call.own_folder, f"allow {decision}")
        refusal = {**answer, "action": "block", "message": f"{answer['message']}\n{HOW_TO_ALLOW.format(command)}"}
        return {**response, **render_combined(self.event._wire, refusal), "warnings": response["warnings"]}

    def leave(self, code: int) -> NoReturn:
        flush_prints()
        os._exit(ANSWERED + code)


def _waits_for_consent(answer: Object, response: Object, causes: list[Object]) -> bool:
    """Whether a refusal stands in for a question, which `allow` can answer."""
    is_final = any(cause.get("final") for cause in causes if cause["action"] in HOLDING)
    return (answer["action"], response["applied"]) == ("ask", "block") and "input" not in answer and not is_final
