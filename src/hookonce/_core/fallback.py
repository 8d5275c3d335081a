"""What an answer becomes where the agent cannot take it: a stricter one or a notice, never a silent pass.

A plan is an answer that the agent honours, with the `warnings` that say how it differs from the one asked.
"""

from __future__ import annotations

from hookonce._core.dialect import STOPS
from hookonce._core.rewrite import changes_of, native_changes, rewritten_arguments, wrapped_again
from hookonce._core.values import is_blank
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

# Some agents void an answer whose reason is empty.
DEFAULT_MESSAGES = {
    "block": "Blocked by a hook.",
    "ask": "A hook asks for confirmation.",
    "keep_working": "A hook asks you to keep working.",
    "halt": "Stopped by a hook.",
}


def plan_answer(answer: Object, event: Object, name: str, offered: Object, call: Object | None) -> Object:
    action = answer["action"]
    message = answer.get("message") or ""
    asked = {
        **answer,
        "message": DEFAULT_MESSAGES.get(action, "") if is_blank(message) else message,
        "warnings": [],
    }
    cannot = f"{name} cannot {action} at {event.get('nativeEvent') or event['event']}"
    if action in ["modify", "ask"]:
        return plan_gate(asked, cannot, offered, call)
    if action in offered:
        return asked
    if action in ["context", "skip_prompt"]:
        return fallen_back(asked, "approve", cannot)
    if action == "halt" and event["event"] not in STOPS and "block" in offered:
        return fallen_back(asked, "block", cannot)
    lost = "the model sees the original output." if action == "replace_output" else asked["message"]
    return as_notice(asked, f"{cannot}: {lost}")


def as_notice(plan: Object, told: str) -> Object:
    return {**plan, "action": "approve", "notice": joined([plan.get("notice"), told], "\n"), "warnings": [told]}


def fallen_back(plan: Object, action: str, cannot: str) -> Object:
    return {**plan, "action": action, "warnings": [f"{cannot}, so the answer is {action}."]}


def plan_gate(asked: Object, cannot: str, offered: Object, call: Object | None) -> Object:
    action = asked["action"]
    wanted = asked.get("input") or {}
    changes = wanted if call is None else changes_of(call, wanted)
    arguments = None if call is None else rewritten_arguments(call, changes)
    takes_input = action in offered and arguments is not None and "$input" in to_json(offered[action])
    if takes_input and (action == "modify" or len(changes) > 0):
        return {**asked, "input": wrapped_again(call or {}, arguments)}
    if len(changes) == 0 and action == "modify":
        # Blocking would ask for the very call that was made, for ever.
        return {**asked, "action": "approve"}
    if len(changes) == 0 and action in offered:
        return {**asked, "input": None}
    lines = [asked["message"]]
    if action == "ask":
        lines.append("This needs the person's confirmation, which the hook cannot ask for here. Ask them first.")
    if len(changes) > 0:
        shown = native_changes(call, arguments) if call is not None and isinstance(arguments, dict) else changes
        lines.append(f"Make this call instead: the same tool, with these arguments changed: {to_json(shown)}")
    why = f"{cannot} with these arguments" if action in offered else cannot
    message = joined(lines, "\n")
    if "block" in offered:
        return {**fallen_back(asked, "block", why), "message": message}
    return as_notice(asked, f"{why}, nor block: {message}")


def joined(texts: list[str | None], separator: str) -> str:
    return separator.join([text for text in texts if text is not None and not is_blank(text)])
