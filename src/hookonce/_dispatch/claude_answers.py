"""`hookonce run --as claude-code`: what a hook that was written for Claude Code means by its output."""

from __future__ import annotations

from hookonce._core.dialect import GATES, STOPS, load_dialect
from hookonce._core.fallback import joined
from hookonce._core.rewrite import differences
from hookonce._core.values import first_text, first_value, present, texts_at
from hookonce._dispatch.claude_payloads import claude_payloads
from hookonce._process.child import BLOCKING_EXIT, ChildError, run_child
from hookonce._sdk.json_text import SPACE, from_json, to_json
from hookonce.paths import project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._process.child import Finished
    from hookonce._sdk.event import HookEvent
    from hookonce._sdk.json_text import Object

CLAUDE_CODE = "claude-code"
REFUSALS = ["halt", "block"]
# Of the answers for a call's several files, the first of these stands. A grant needs all of them.
STRICTEST_FIRST = [*REFUSALS, "ask", "modify", "replace_output", "approve", "skip_prompt"]
DECISIONS = ["hookSpecificOutput.permissionDecision", "hookSpecificOutput.decision.behavior", "decision"]
REASONS = ["hookSpecificOutput.permissionDecisionReason", "hookSpecificOutput.decision.message", "reason"]
NEW_INPUTS = ["hookSpecificOutput.updatedInput", "hookSpecificOutput.decision.updatedInput"]
NEW_OUTPUTS = ["hookSpecificOutput.updatedToolOutput", "hookSpecificOutput.updatedMCPToolOutput"]
KNOWN_DECISIONS = ["allow", "approve", "ask", "defer", "deny", "block"]


def answer_of_claude_hook(command: list[str], event: HookEvent, env: dict[str, str]) -> Object:
    dialect = load_dialect(CLAUDE_CODE)
    is_own = event.dialect == CLAUDE_CODE
    env = {**env, "CLAUDE_PROJECT_DIR": project_root(event), "HOOKONCE_CALLER": CLAUDE_CODE}
    answers, failures = [], []
    for payload in [event.raw] if is_own else claude_payloads(event, dialect):
        try:
            done = run_child(command, to_json(payload) + "\n", env)
            answer = _meaning(done, payload, event.event, dialect)
        except ChildError as error:
            failures.append(error)
            continue
        if answer["action"] in REFUSALS:
            return answer
        if is_own and done.stdout.lstrip(SPACE).startswith("{"):
            return {"action": "native", "stdout": done.stdout}  # with the keys that no other agent has
        answers.append(answer)
    if failures:
        raise failures[0]
    return _combined(answers)


def _combined(answers: list[Object]) -> Object:
    if len(answers) <= 1:
        return answers[0] if answers else {"action": "approve"}
    strictest = min(answers, key=lambda answer: STRICTEST_FIRST.index(answer["action"]))
    texts = {key: joined([answer.get(key) for answer in answers], "\n") or None for key in ["context", "notice"]}
    if any("input" in answer for answer in answers):
        strictest = {"action": "block", "message": "A hook must change this call. Make one call for each file."}
    return present({**strictest, **texts})


def _meaning(done: Finished, payload: Object, event: str, dialect: Object) -> Object:
    printed = from_json(done.stdout)
    said = printed if isinstance(printed, dict) else _json_after_text(done.stdout)
    extras = {
        "context": first_text(said, ["hookSpecificOutput.additionalContext"], {}),
        "notice": first_text(said, ["systemMessage"], {}),
    }
    refusal = _refusal(said, done)
    if refusal is not None:
        return present({**refusal, **extras})
    done.pass_on_stderr()
    if done.code != 0:
        raise done.failure()
    if said is not printed:
        if said or done.stdout.lstrip(SPACE).startswith("{"):
            raise done.garbled()
        is_context = event in ("prompt:submit", "session:start")
        return present({"action": "approve", "context": done.stdout.strip(SPACE) or None if is_context else None})
    if any(decision not in KNOWN_DECISIONS for decision in texts_at(said, DECISIONS)):
        raise ChildError(f"{done.name} gave a decision that Claude Code does not know: {texts_at(said, DECISIONS)}")
    if event in STOPS and extras["context"] is not None:
        return present({"action": "block", "message": extras["context"], "notice": extras["notice"]})
    own = _gate_answer(said, payload) if event in GATES else _output_answer(said, event, dialect)
    return present({**own, **extras})


def _json_after_text(stdout: str) -> Object:
    """Claude Code loses an answer that follows other text. We would rather not lose a refusal."""
    for start in (stdout.find("\n{"), stdout.rfind("\n{")):
        found = from_json(stdout[start:]) if start >= 0 else None
        if isinstance(found, dict) and ("hookSpecificOutput" in found or "decision" in found):
            return found
    return {}


def _refusal(said: Object, done: Finished) -> Object | None:
    reason = first_text(said, REASONS, {}) or (done.stderr.strip(SPACE) if done.code == BLOCKING_EXIT else "")
    if said.get("continue") is False or first_value(said, ["hookSpecificOutput.decision.interrupt"]) is True:
        return {"action": "halt", "message": first_text(said, ["stopReason"], {}) or reason}
    is_refused = done.code == BLOCKING_EXIT or any(each in ("deny", "block") for each in texts_at(said, DECISIONS))
    return {"action": "block", "message": reason} if is_refused else None


def _gate_answer(said: Object, payload: Object) -> Object:
    decisions = texts_at(said, DECISIONS)
    wanted = first_value(said, NEW_INPUTS)
    changes = differences(payload.get("tool_input", {}), wanted) if isinstance(wanted, dict) else {}
    if "ask" in decisions or "defer" in decisions:
        return {"action": "ask", "message": first_text(said, REASONS, {}) or "", "input": changes or None}
    if changes:
        return {"action": "modify", "input": changes}
    return {"action": "skip_prompt" if decisions else "approve"}


def _output_answer(said: Object, event: str, dialect: Object) -> Object:
    result = first_value(said, NEW_OUTPUTS)
    if result is None or event != "tool:after":
        return {"action": "approve"}
    texts = [result] if isinstance(result, str) else texts_at(result, dialect["output"]["text"])
    return {"action": "replace_output", "output": joined([*texts], "\n")}
