"""What makes an answer wrong."""

from __future__ import annotations

from hookonce._core.values import is_integer
from hookonce._generated.tables import ANSWER_KEYS, EVENTS_OF_ACTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json

KIND_NAMES = {"string": "text", "object": "an object of arguments", "integer": "a whole number from 0 to 255"}


def answer_problem(answer: Json) -> str | None:
    """Why this is no answer under any event, or None."""
    action = answer.get("action") if isinstance(answer, dict) else None
    if not isinstance(action, str) or action not in ANSWER_KEYS:
        return f"an answer needs an action, one of: {', '.join(list(ANSWER_KEYS))}"
    kinds = ANSWER_KEYS[action]["kinds"]
    for key, value in answer.items():
        if key != "action" and key not in kinds:
            return f"{action} takes no '{key}', only: {', '.join(list(kinds))}"
        if key != "action" and value is not None and not is_of_kind(value, kinds[key]):
            return f"the '{key}' of {action} must be {KIND_NAMES[kinds[key]]}"
    for key in ANSWER_KEYS[action]["required"]:
        if answer.get(key) is None:
            return f"{action} needs '{key}', as {KIND_NAMES[kinds[key]]}"
    return None


def is_of_kind(value: Json, kind: str) -> bool:
    if kind == "integer":
        return is_integer(value) and 0 <= int(value) <= 255
    return isinstance(value, str) if kind == "string" else isinstance(value, dict)


def misplacement(action: str, event: str) -> str | None:
    """Why this action was made for another event, or None."""
    if action in EVENTS_OF_ACTION and event not in EVENTS_OF_ACTION[action]:
        return f"{action} answers {' and '.join(EVENTS_OF_ACTION[action])}, and this event is {event}"
    return None
