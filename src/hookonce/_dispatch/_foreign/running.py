"""Starting such a hook as its own agent would, and reading what it means."""

from __future__ import annotations

import contextlib
import os
import time

from hookonce._core.combine import combined_answer
from hookonce._core.event import parsed_in
from hookonce._core.outcome import REFUSALS, answered, child_outcome
from hookonce._dispatch._foreign.claude_answers import claude_meaning
from hookonce._dispatch._foreign.payloads import dialect_for, translated_payloads
from hookonce._dispatch.children import ending_of
from hookonce._generated.forms import FORMS
from hookonce._json_text import SPACE, to_json
from hookonce._process.agent_shells import in_agents_shell
from hookonce._process.child import run_child, shell_command
from hookonce._sdk.event import HookEvent
from hookonce._state import state_file
from hookonce.paths import project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.subject import Subject
    from hookonce._json_text import Object
    from hookonce._project import Hook

CLAUDE_CODE = "claude-code"


class ForeignHook:
    def __init__(self, agent: str, subject: Subject, hook: Hook | None = None) -> None:
        """Without `hook`, it is that of `hookonce run`."""
        self._agent, self._subject, self._table = agent, subject, hook.table if hook else {}
        self._event = event = HookEvent(subject.event)
        self._dialect = dialect_for(agent, self._table.get("native_event"))
        # The agent may have been started in a subfolder, and the hook's paths start at the file's.
        self._root = (hook and hook.root) or event.project_dir or project_root(event)
        names = [path[1:] for path in self._dialect["fields"].get("projectDir", []) if path.startswith("$")]
        self.variables = {**dict.fromkeys(["CLAUDE_PROJECT_DIR", *names], self._root), "HOOKONCE_CALLER": agent}
        if hook and "plugin" in hook.table:
            plugin = os.path.normpath(os.path.join(hook.folder, os.path.expanduser(hook.table["plugin"])))
            data = os.path.dirname(state_file("plugins", os.path.basename(plugin), "any"))
            self.variables.update(CLAUDE_PLUGIN_ROOT=plugin, CLAUDE_PLUGIN_DATA=data)

    def expanded(self, words: list[str]) -> list[str]:
        """No shell reads a `program`, but the agent fills in its own variables."""
        for name, value in self.variables.items():
            words = [word.replace(f"${{{name}}}", value).replace(f"${name}", value) for word in words]
        return words

    def in_its_shell(self, line: str) -> list[str]:
        form = FORMS[self._agent]
        return in_agents_shell(form["shell"], form["windows_shells"], line, keeps_code=True) or shell_command(line)

    def outcome(self, argv: list[str], policy: Object, env: dict[str, str], seconds: float | None) -> Object:
        """Raises OSError."""
        wire, end = self._subject.event, time.monotonic() + (seconds or 0)
        outcomes = []
        with contextlib.ExitStack() as stack:
            for sent in self._with_transcript(self._events(), stack):
                left = None if seconds is None else max(end - time.monotonic(), 0)
                stdin = self._subject.payload() if sent is wire else (to_json(sent["raw"]) + "\n").encode()
                outcome = self._read(sent, ending_of(run_child(argv, stdin, {**env, **self.variables}, left)), policy)
                if sent is wire or (outcome["error"] is None and outcome["answers"][0]["action"] in REFUSALS):
                    return outcome
                outcomes.append(outcome)
        failures = [outcome for outcome in outcomes if outcome["error"] is not None]
        if failures or len(outcomes) == 1:
            return (failures or outcomes)[0]
        return answered(wire, policy, _for_all_files(wire, [outcome["answers"][0] for outcome in outcomes]))

    def _events(self) -> list[Object]:
        """Those for which its agent would start it, in that agent's dialect."""
        event, wanted = self._event, self._table.get("native_event")
        is_own = event.dialect == self._dialect["id"] and wanted not in FORMS[self._agent]["skipped_events"]
        if is_own:
            events = [self._subject.event] if wanted in (None, event.native_event) else []
        else:
            payloads = translated_payloads(event, self._dialect, wanted, self._root)
            results = [parsed_in(payload, self.variables, self._dialect) for payload in payloads]
            if problems := [result["error"] for result in results if "error" in result]:
                raise OSError(0, problems[0])
            events = [result["ok"] for result in results]
        if "matcher" not in self._table:
            return events
        from hookonce._dispatch._foreign.matchers import is_matched

        return [each for each in events if is_matched(self._table["matcher"], each, not is_own)]

    def _with_transcript(self, events: list[Object], stack: contextlib.ExitStack) -> list[Object]:
        if self._agent != CLAUDE_CODE or not events or events[0] is self._subject.event:
            return events
        from hookonce._dispatch._foreign.claude_transcript import claude_transcript

        path = stack.enter_context(claude_transcript(self._event))
        return [{**each, "raw": {**each["raw"], "transcript_path": path}} for each in events]

    def _read(self, sent: Object, ended: Object, policy: Object) -> Object:
        wire = self._subject.event
        if self._agent != CLAUDE_CODE:
            outcome = _in_its_words(sent, ended, policy)
            return outcome if sent is wire else {key: outcome[key] for key in ("answers", "error")}
        outcome = child_outcome(wire, policy, ended, claude_meaning(ended, sent["raw"], wire["event"], self._dialect))
        is_harmless = outcome["error"] is None and outcome["answers"][0]["action"] not in REFUSALS
        if is_harmless and sent is wire and ended["stdout"].lstrip(SPACE).startswith("{"):
            # With the keys that no other agent has.
            return answered(wire, policy, {"action": "native", "stdout": ended["stdout"]})
        return outcome


def _in_its_words(event: Object, ended: Object, policy: Object) -> Object:
    """Some agents take a failure for a refusal, and most take plain text for no fault."""
    from hookonce._dispatch.printed import outcome_of_output
    from hookonce._dispatch.verdict import judge

    outcome = outcome_of_output(event, policy, ended)
    if outcome["error"] is None or ended["code"] is None:
        return outcome
    verdict = judge(event, ended["stdout"], ended["stderr"], ended["code"])
    if verdict.action in REFUSALS:
        return answered(event, policy, {"action": "block", "message": verdict.texts.get("message") or outcome["error"]})
    is_only_text = ended["code"] == 0 and "{" not in ended["stdout"]
    return answered(event, policy, {"action": "approve"}) if is_only_text else outcome


def _for_all_files(event: Object, answers: list[Object]) -> Object:
    """A grant needs all of them."""
    if any(answer.get("input") for answer in answers):
        answers = [
            *answers,
            {"action": "block", "message": "A hook must change this call. Make one call for each file."},
        ]
    if any(answer["action"] != "skip_prompt" for answer in answers):
        answers = [{**each, "action": "approve"} if each["action"] == "skip_prompt" else each for each in answers]
    outputs = [answer["output"] for answer in answers if "output" in answer]
    return combined_answer(event, answers, {}, outputs[0] if outputs else None)
