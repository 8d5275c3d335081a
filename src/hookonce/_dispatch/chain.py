"""Running hooks in turn, each on the event as those before it have changed it."""

from __future__ import annotations

import os
import time

from hookonce._core.combine import combined_answer
from hookonce._core.dialect import GATES
from hookonce._core.failure import failure_answer
from hookonce._core.outcome import HOLDING, REFUSALS, failed
from hookonce._core.rewrite import differences
from hookonce._dispatch.causes import causes_of, without_refusal
from hookonce._dispatch.ready import CAN_INTERRUPT, run_ready
from hookonce._dispatch.subject import Subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.call import Call
    from hookonce._dispatch.overruling import Overruling
    from hookonce._dispatch.scopes import Scopes
    from hookonce._json_text import Object
    from hookonce._project import Hook

MOST_ROUNDS = 3
# Of the time that is left. A hook that hangs must leave some for the guards after it.
SHARE_BEFORE_OTHERS, SHARE_OF_THE_LAST = 0.5, 0.8
UNSETTLED = "the guards keep changing what the others have judged. Make each leave its own change alone."
NOTHING = {"action": "approve"}


class Chain:
    def __init__(self, call: Call, subject: Subject, deadline: float, overruling: Overruling | None) -> None:
        self._call = call
        self._overruling = overruling
        self._first = self._subject = subject
        self._deadline = deadline
        self._answers: list[Object] = []
        self._verbatim: list[Object] = []
        self._changes: Object = {}
        self._output: str | None = None
        self._judged: dict[tuple[str, str], Subject] = {}
        self.reports: list[Object] = []
        """For the trace: each run of a hook and each rule that held, with its `name`, `action`, `error` and `ms`."""
        self.causes: list[Object] = []
        """For the log: each hook and rule that did more than approve."""
        self.times: dict[str, int] = {}

    def run(self, scopes: Scopes) -> None:
        self._run_all(self._unpaused(scopes.hooks))
        if self._subject is not self._first:
            self._have_changes_judged(scopes)
        for problem in dict.fromkeys(scopes.problems):
            self._fail(problem)
        self._answers += [{"action": "approve", "notice": notice} for notice in scopes.notices]
        self.causes += [{"action": "notice", "message": notice} for notice in scopes.notices]

    def _unpaused(self, hooks: list[Hook]) -> list[Hook]:
        return [hook for hook in hooks if not (self._overruling and self._overruling.is_paused(hook))]

    def answers(self) -> tuple[Object, Object]:
        """The combined answer, and the one to send.

        An agent's own JSON may hold what no portable answer does, so it is passed on where it stands alone.
        """
        said = [answer for answer in self._answers if answer != NOTHING]
        meant = combined_answer(self._first.event, said, self._changes, self._output)
        if len(self._verbatim) == 1 and all(answer is self._verbatim[0]["meant"] for answer in said):
            return meant, {"action": "native", "stdout": self._verbatim[0]["stdout"]}
        return meant, meant

    def _have_changes_judged(self, scopes: Scopes) -> None:
        guards = list({(hook.folder, hook.name): hook for hook in self._unpaused(scopes.guards())}.values())
        for rounds in range(MOST_ROUNDS + 1):
            waiting = [hook for hook in guards if self._judged.get((hook.folder, hook.name)) is not self._subject]
            if not waiting or self._is_refused():
                break
            if rounds == MOST_ROUNDS:
                self._fail(UNSETTLED)
            else:
                self._run_all(waiting)
        if scopes.unjudging and self._changes:
            self._refuse_change()
        elif scopes.unjudging:
            names = ", ".join([hook.name for hook in scopes.unjudging])
            scopes.notices.append(f"hookonce: {names} did not see the changed output. To let it: hookonce trust")

    def _is_refused(self) -> bool:
        return self._first.event["event"] in GATES and any(answer["action"] in REFUSALS for answer in self._answers)

    def _fail(self, cause: str) -> None:
        answer = failure_answer(self._first.event, "block", cause)
        self._answers.append(answer)
        self.reports.append({"name": None, "action": answer["action"], "error": cause, "ms": 0})
        self.causes.append({"action": answer["action"], "error": cause, "final": True})

    def _run_all(self, hooks: list[Hook]) -> None:
        for hook in hooks:
            start = time.monotonic()
            share = SHARE_BEFORE_OTHERS if hook is not hooks[-1] else SHARE_OF_THE_LAST if len(hooks) > 1 else 1
            outcome = self._outcome(hook, max(min(hook.timeout, (self._deadline - start) * share), 0.001))
            outcome = self._overruled(hook, outcome)
            for answer in outcome["answers"]:
                self._take(answer)
            if "verbatim" in outcome:
                self._verbatim.append({"meant": outcome["answers"][0], "stdout": outcome["verbatim"]})
            self._judged[hook.folder, hook.name] = self._subject
            report = {"name": hook.name, "action": outcome["answers"][-1]["action"], "error": outcome["error"]}
            report["ms"] = int((time.monotonic() - start) * 1000)
            self.times[hook.name] = self.times.get(hook.name, 0) + report["ms"]
            rules = outcome.get("rules", []) if hook.book else []
            self.reports += [{**report, "name": x["name"], "action": _traced(x["action"])} for x in rules] or [report]

    def _overruled(self, hook: Hook, outcome: Object) -> Object:
        """Without a refusal that the person has lifted. What is left goes among the `causes`."""
        causes, overruling = causes_of(hook, outcome), self._overruling
        if overruling and overruling.lifted:
            refusals = [cause for cause in causes if cause["action"] in HOLDING]
            is_lifted = bool(refusals) and all(map(overruling.lifts, refusals))
            answers = [without_refusal(answer) if is_lifted else answer for answer in outcome["answers"]]
            # The person has answered us, and not the agent's own prompt.
            answers = [{**x, "action": "approve"} if x["action"] == "skip_prompt" else x for x in answers]
            causes = [cause for cause in causes if not (is_lifted and cause in refusals)]
            if answers != outcome["answers"]:
                outcome = {"answers": answers, "error": None}
        self.causes += [cause for cause in causes if cause not in self.causes]
        return outcome

    def _outcome(self, hook: Hook, seconds: float) -> Object:
        subject, policy = (
            self._subject,
            {"label": f"the {'' if hook.book else 'hook '}{hook.name}", "on_error": hook.on_error},
        )
        is_ours = hook.use is not None or hook.book is not None
        is_program = not is_ours and hook.call is None
        # An SDK has its own policy for such input, and any other program may still find what it looks for.
        if subject.unreadable is not None and not (is_program and hook.form == "sdk"):
            return failed(subject.event, policy, f"could not run: {subject.unreadable}")
        os.environ["HOOKONCE_TIMEOUT"] = str(-int(-seconds // 1))
        left_out = self._overruling.rules_left_out(hook) if self._overruling and is_ours else []
        try:
            if is_program:
                from hookonce._dispatch.programs import run_program

                options = self._overruling.options if self._overruling else []
                outcome = run_program(hook, policy, subject, self._call, seconds, options)
            elif is_ours and CAN_INTERRUPT:
                outcome = run_ready(hook, policy, subject.event, seconds, left_out)
            else:
                from hookonce._dispatch.functions import run_function

                event = subject.event if is_ours else {**subject.event, **subject.facts()}
                outcome = run_function(hook, policy, event, self._call, seconds, left_out)
            if outcome["answers"][0]["action"] != "native":
                return outcome
            from hookonce._dispatch.printed import outcome_of_native

            return outcome_of_native(subject.event, policy, outcome["answers"][0])
        except Exception as error:  # such as a fork that the system refuses
            return failed(subject.event, policy, f"could not run: {error!r}")

    def _take(self, answer: Object) -> None:
        self._answers.append(answer)
        event, first = self._subject.event, self._first.event
        changes_call = differences(event.get("input", {}), answer.get("input") or {})
        changes_output = answer.get("output") not in (None, event.get("output", {}).get("text"))
        if not (changes_call or changes_output):
            return
        from hookonce._core.revise import with_changed_call, with_changed_output

        if changes_output:
            self._output = answer["output"]
            self._subject = Subject(with_changed_output(first, answer["output"], dict(os.environ)))
            return
        self._changes = differences(first.get("input", {}), {**self._changes, **changes_call})
        revised = with_changed_call(first, self._changes, dict(os.environ))
        if revised is None:
            self._refuse_change()
        else:
            self._subject = Subject(revised)

    def _refuse_change(self) -> None:
        from hookonce._core.revise import refusal_of_change

        self._answers.append(refusal_of_change(self._first.event, self._changes))


def _traced(action: str) -> str:
    """In an answer, a notice comes with an approval."""
    return "approve" if action == "notice" else action
