"""Answering when the input cannot be read or the hook breaks."""

from __future__ import annotations

from hookonce._core.detect import UNKNOWN, announced_agents, hinted_dialects, signed_dialect
from hookonce._core.dialect import GATES, load_dialect, native_event, native_name_of
from hookonce._core.event import event_without_call
from hookonce._core.imitation import is_imitation
from hookonce._core.render import labelled, render_answer
from hookonce._generated.tables import AGENT_DIALECTS, DIALECT_TABLES
from hookonce._json_text import SPACE, from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

LONGEST_CAUSE = 500


def failure_answer(event: Object, on_error: str, cause: str) -> Object:
    """`on_error="block"` acts at the two gates only. Either way the person is told."""
    line = labelled(" ".join([part.strip(SPACE) for part in cause[:LONGEST_CAUSE].split("\n")]))
    blocks = on_error == "block" and event["event"] in GATES
    return {"action": "block", "message": line, "notice": line} if blocks else {"action": "approve", "notice": line}


def render_failure(event: Object, on_error: str, cause: str) -> Object:
    answer = failure_answer(event, on_error, cause)
    response: Object = render_answer(event, answer)["ok"]
    return {**response, "stderr": response["stderr"] or answer["notice"] + "\n"}


def salvage_event(start: str, env: Object) -> Object:
    """As much of an event as the start of unreadable input and the environment tell. In doubt, a gate."""
    payload = readable_members(start)
    signed = signed_dialect(payload, list(DIALECT_TABLES))
    found = signed or dialect_by_environment(env)
    dialect = load_dialect(UNKNOWN if is_imitation(payload, env, found, signed is not None) else found)
    name = native_event(payload, dialect)
    if name is None:
        # The fields that tell a nameless event may be the ones that were lost.
        return event_without_call({}, env, dialect, native_name_of("tool:before", dialect))
    return event_without_call(payload, env, dialect, name)


def dialect_by_environment(env: Object) -> str:
    hinted = hinted_dialects(env)
    if len(hinted) > 0:
        return hinted[0]
    # With several agents' variables set, one runs inside another, and either may be calling.
    agents = announced_agents(env)
    return str(AGENT_DIALECTS[agents[0]][0]) if len(agents) == 1 else UNKNOWN


def readable_members(text: str) -> Object:
    """The top-level members of broken JSON. One whose value is broken keeps its key, with `{}`."""
    members: Object = {}
    for piece in member_texts(text[text.find("{") + 1 :] if "{" in text else ""):
        key_end = piece.find('"', piece.find('"') + 1) + 1
        member = from_json("{" + piece + "}") or from_json("{" + piece[:key_end] + ":{}}") or {}
        for key, value in member.items():
            members[key] = value
    return members


def member_texts(text: str) -> list[str]:
    """The inside of an object, cut at its own commas."""
    pieces = []
    start = 0
    depth = 0
    in_string = False
    position = 0
    for part in text.split('"'):
        if in_string:
            position += len(part) + 1
            in_string = part.replace("\\\\", "").endswith("\\")  # then the quote after it is escaped
            continue
        for letter in part:
            position += 1
            if letter in "{[":
                depth += 1
            elif depth > 0:
                depth -= 1 if letter in "}]" else 0
            elif letter in ",}":
                pieces.append(text[start : position - 1])
                start = position
        position += 1
        in_string = True
    return pieces + [text[start:]]
