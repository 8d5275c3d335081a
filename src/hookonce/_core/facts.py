"""What the dispatcher has read in a call's commands. It hands that to a program in the environment."""

from __future__ import annotations

from hookonce._json_text import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

FACTS_VARIABLE = "HOOKONCE_CALL_FACTS"


def call_of_facts(event: Object) -> list[Json]:
    """A program's children inherit the variable, and may be hooks of another call."""
    return [event.get("cwd"), event["commands"], event["paths"]]


def handed_facts(event: Object, env: Object) -> Object:
    """`programs` and `touched`, or neither."""
    text = env.get(FACTS_VARIABLE)
    sent = from_json(text) if isinstance(text, str) else None
    if not isinstance(sent, dict) or to_json(sent.get("call")) != to_json(call_of_facts(event)):
        return {}
    if not isinstance(sent.get("programs"), list) or not isinstance(sent.get("touched"), list):
        return {}
    return {"programs": sent["programs"], "touched": sent["touched"]}
