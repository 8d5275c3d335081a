"""`as = "claude-code"`: what a hook that was written for Claude Code means by its output."""

from __future__ import annotations

from hookonce._core.dialect import GATES, STOPS
from hookonce._core.fallback import joined
from hookonce._core.outcome import BLOCKING_EXIT
from hookonce._core.rewrite import differences
from hookonce._core.values import first_text, first_value, present, texts_at
from hookonce._dispatch.output_keys import NEW_INPUTS, TAKE_TEXT_AS_CONTEXT
from hookonce._json_text import SPACE, from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

DECISIONS = ["hookSpecificOutput.permissionDecision", "hookSpecificOutput.decision.behavior", "decision"]
REASONS = ["hookSpecificOutput.permissionDecisionReason", "hookSpecificOutput.decision.message", "reason"]
NEW_OUTPUTS = ["hookSpecificOutput.updatedToolOutput", "hookSpecificOutput.updatedMCPToolOutput"]
KNOWN_DECISIONS = ["allow", "approve", "ask", "defer", "deny", "block"]


def claude_meaning(ended: Object, payload: Object, event: str, dialect: Object) -> Object | None:
    """None for what Claude Code would not understand."""
    stdout = ended["stdout"]
    printed = from_json(stdout)
    said = printed if isinstance(printed, dict) else _json_after_text(stdout)
    extras = {
        "context": first_text(said, ["hookSpecificOutput.additionalContext"], {}),
        "notice": first_text(said, ["systemMessage"], {}),
    }
    refusal = _refusal(said, ended)
    if refusal is not None:
        return present({**refusal, **extras})
    if said is not printed:
        if said or stdout.lstrip(SPACE).startswith("{"):
            return None
        is_context = event in TAKE_TEXT_AS_CONTEXT
        return present({"action": "approve", "context": stdout.strip(SPACE) or None if is_context else None})
    if any(decision not in KNOWN_DECISIONS for decision in texts_at(said, DECISIONS)):
        return None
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


def _refusal(said: Object, ended: Object) -> Object | None:
    reason = first_text(said, REASONS, {}) or (ended["stderr"].strip(SPACE) if ended["code"] == BLOCKING_EXIT else "")
    if said.get("continue") is False or first_value(said, ["hookSpecificOutput.decision.interrupt"]) is True:
        return {"action": "halt", "message": first_text(said, ["stopReason"], {}) or reason}
    is_refused = ended["code"] == BLOCKING_EXIT or any(each in ("deny", "block") for each in texts_at(said, DECISIONS))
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
