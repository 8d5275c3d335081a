"""One answer from a file's rules."""

from __future__ import annotations

from hookonce._core.combine import combined_answer
from hookonce._core.dialect import load_dialect
from hookonce._dispatch.causes import EVERYTHING, said_in
from hookonce._dispatch.selection import is_for_tool
from hookonce._generated.tables import ROUTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce import HookEvent
    from hookonce._json_text import Object

MOST_REASONS = 5


def answer_of_rules(
    book: Object, root: str | None, event: HookEvent, left_out: Sequence[str] = ()
) -> tuple[Object | None, list[Object]]:
    """The answer, and what each rule that held has said."""
    wire = event._wire
    is_after = event.event == "tool:after"
    if is_after and takes_context_before_tools(wire["dialect"]):
        return None, []
    from hookonce._rules import Judge, answer_to

    def is_wanted(rule: Object) -> bool:
        if not rule.get("final") and (EVERYTHING in left_out or rule["name"] in left_out):
            return False
        if rule["action"] == "context" and "prompt" not in rule:
            is_its_turn = is_after or takes_context_before_tools(wire["dialect"])
        else:
            is_its_turn = not is_after
        is_its_agent = "agents" not in rule or event.caller in rule["agents"] or event.caller not in ROUTES
        return is_its_turn and is_its_agent and is_for_tool(rule.get("tools", []), wire)

    answers, held = [], []
    for match in Judge(event, root).matches(book, is_wanted):
        action = match.rule["action"]
        if match.is_certain or action in ("block", "ask"):
            answers.append(answer_to(match, action if match.is_certain else "ask"))
            held.append({**{key: match.rule.get(key) for key in ("name", "file", "final")}, **said_in(answers[-1])})
    refusals = [[each for each in answers if each["action"] == action] for action in ("block", "ask")]
    said = (refusals[0] or refusals[1])[:MOST_REASONS] or answers
    return combined_answer(wire, said, {}, None) if said else None, held


def takes_context_before_tools(dialect: str) -> bool:
    """Where it does not, a rule's context comes with the tool's result."""
    table = load_dialect(dialect)
    gates = [each for variants in table["events"].values() for each in variants if each["event"] == "tool:before"]
    return any({**table["answers"], **gate.get("answers", {})}.get("context") for gate in gates)
