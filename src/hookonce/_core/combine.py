"""From the answers of several hooks to the one that the agent gets."""

from __future__ import annotations

from hookonce._core.dialect import STOPS
from hookonce._core.fallback import DEFAULT_MESSAGES, joined
from hookonce._core.render import render_answer
from hookonce._core.values import is_blank, merged, present
from hookonce._json_text import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

# A changed call comes before `skip_prompt`: a grant is for the call that its hook saw.
STRONGEST_FIRST = ["halt", "keep_working", "block", "ask", "modify", "skip_prompt", "approve"]
WITH_A_MESSAGE = ["halt", "keep_working", "block", "ask"]


def combined_answer(event: Object, answers: list[Object], changes: Object, output: str | None) -> Object:
    """The strongest action with its messages, and every context and notice.

    `changes` and `output` are what the hooks together made of the call and of its result. A `halt` or a `block`
    may come with the `output`, which `render_combined` takes care of.
    """
    given = [action_at(event, answer) for answer in answers] + ["modify" if len(changes) > 0 else "approve"]
    action = [each for each in STRONGEST_FIRST if each in given][0]
    # Where the agent cannot halt, the call is blocked, and the model should have every reason.
    speakers = ["halt", "block"] if action == "halt" else [action]
    reasons = [
        DEFAULT_MESSAGES[action] if is_blank(answer.get("message") or "") else answer["message"]
        for answer in answers
        if action in WITH_A_MESSAGE and action_at(event, answer) in speakers
    ]
    answer = {
        "action": "replace_output" if output is not None and action == "approve" else action,
        "message": each_once(reasons),
        "input": changes if action in ["ask", "modify"] and len(changes) > 0 else None,
        "output": output,
        "context": each_once([answer.get("context") for answer in answers]),
        "notice": each_once([answer.get("notice") for answer in answers]),
    }
    is_context = answer["action"] == "approve" and answer["context"] is not None
    return present({**answer, "action": "context" if is_context else answer["action"]})


def action_at(event: Object, answer: Object) -> str:
    """Changes count by what came of them all, and not here."""
    action: str = answer["action"]
    if action == "block" and event["event"] in STOPS:
        return "keep_working"
    return action if action in STRONGEST_FIRST and action != "modify" else "approve"


def each_once(texts: list[str | None]) -> str | None:
    return joined(list({text: True for text in texts if text is not None}), "\n") or None


def render_combined(event: Object, answer: Object) -> Object:
    """A refusal after a tool does not hide its output, so it must not cost the replacement."""
    if "output" not in answer or answer["action"] == "replace_output":
        return response_to(event, answer)
    refusal = {key: value for key, value in answer.items() if key != "output"}
    replacement = {"action": "replace_output", "output": answer["output"]}
    if "replace_output" not in event["can"]:
        lost = response_to(event, replacement)["warnings"]
        return response_to(event, {**refusal, "notice": joined([answer.get("notice")] + lost, "\n")})
    if answer["action"] == "halt" and "halt" in event["can"]:
        halted = response_to(event, refusal)
        both = merged(from_json(response_to(event, replacement)["stdout"]), from_json(halted["stdout"]))
        return {**halted, "stdout": to_json(both)}
    context = joined([answer["message"], answer.get("context")], "\n")
    return response_to(event, {**replacement, "context": context, "notice": answer.get("notice")})


def response_to(event: Object, answer: Object) -> Object:
    response: Object = render_answer(event, answer)["ok"]
    return response
