"""What a program means by its output, where no SDK of ours has said so."""

from __future__ import annotations

from hookonce._core.answer import answer_problem
from hookonce._core.dialect import GATES, load_dialect
from hookonce._core.outcome import BLOCKING_EXIT, REFUSALS, child_outcome
from hookonce._core.rewrite import differences
from hookonce._core.values import first_text, first_value, present
from hookonce._dispatch.output_keys import DECISIONS, NEW_INPUTS, REASONS, REFUSING_WORDS, TAKE_TEXT_AS_CONTEXT
from hookonce._dispatch.verdict import judge
from hookonce._generated.readings import BRIDGED, KNOWN_KEYS
from hookonce._json_text import SPACE, from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

HARMLESS = ("approve", "context", "skip_prompt")
HARMLESS_WORDS = [None, "allow", "approve"]
MOST_LINES_TRIED = 200


def outcome_of_native(event: Object, policy: Object, answer: Object) -> Object:
    """The author has vouched for it, so what we cannot read in it is no fault."""
    ended = {"stdout": answer["stdout"], "stderr": answer.get("stderr") or "", "code": answer.get("exitCode") or 0}
    outcome = outcome_of_output(event, policy, {**ended, "fault": None})
    if outcome["error"] is None or ended["code"] != 0 or event["dialect"] in BRIDGED:
        return outcome
    return {"answers": [{"action": "approve"}], "error": None, "verbatim": ended["stdout"]}


def outcome_of_output(event: Object, policy: Object, ended: Object) -> Object:
    text, said = ended["stdout"].strip(SPACE), last_object(ended["stdout"])
    own = _in_the_agents_words(event, said, ended["stderr"], ended["code"])
    meant = _stricter(own, _in_any_words(event, said))
    if meant is None and text and said is None and text[0] != "{" and event["event"] in TAKE_TEXT_AS_CONTEXT:
        meant = {"action": "context", "context": text}
    outcome = child_outcome(
        event, policy, {**ended, "stderr": ended["stderr"] or text * (ended["code"] == BLOCKING_EXIT)}, meant
    )
    is_harmless = outcome["error"] is None and outcome["answers"][0]["action"] in HARMLESS
    is_agents_json = said is not None and "action" not in said and event["dialect"] not in BRIDGED
    return {**outcome, "verbatim": to_json(said)} if is_harmless and is_agents_json else outcome


def refusals_in(event: Object, stdout: str) -> list[Object]:
    said = last_object(stdout)
    meant = _stricter(_in_the_agents_words(event, said, "", 0), _in_any_words(event, said))
    return [meant] if meant is not None and meant["action"] in [*REFUSALS, "ask"] else []


def last_object(stdout: str) -> Object | None:
    """The JSON object that is all of the output, or that ends it, or that has a line to itself."""
    lines = [line for line in stdout.rsplit("\n", MOST_LINES_TRIED) if line.startswith("{")]
    starts = [stdout.find("{"), stdout.find("\n{"), stdout.rfind("\n{")]
    for text in [*(stdout[start:] for start in starts if start >= 0), *reversed(lines)]:
        found = from_json(text)
        if isinstance(found, dict):
            return found
    return None


def _stricter(own: Object | None, other: Object | None) -> Object | None:
    """The agent's own reading stands, unless it would lose a refusal or a change."""
    if own is None or other is None:
        return own or other
    is_lost = own["action"] in HARMLESS or (own["action"] == "modify" and other["action"] != "modify")
    if not is_lost or other["action"] in HARMLESS:
        return own
    return {**present({"context": own.get("context"), "notice": own.get("notice")}), **other}


def _in_the_agents_words(event: Object, said: Object | None, stderr: str, code: int | None) -> Object | None:
    """None if it has no effect under this agent. It is read as if the program had ended well."""
    own_codes = {template.get("exit") for template in load_dialect(event["dialect"])["templates"].values()}
    is_own_code = code in own_codes - {None, BLOCKING_EXIT}
    if said is None and not is_own_code and not stderr.startswith("{"):
        return None
    verdict = judge(event, "" if said is None else to_json(said), stderr, (code or 0) if is_own_code else 0)
    if verdict.action == "unknown" or (verdict.action == "approve" and (verdict.remark or said is None)):
        return None
    needs_message = verdict.action in [*REFUSALS, "ask"]
    return {"action": verdict.action, **({"message": ""} if needs_message else {}), **present(verdict.texts)}


def _in_any_words(event: Object, said: Object | None) -> Json:
    if said is None:
        return None
    if "action" in said:
        # A bridge's form is the portable one, with a version. A refusal without a reason is still one.
        answer = {key: value for key, value in said.items() if key != "hookonce"}
        answer = {"message": "", **answer} if said["action"] in [*REFUSALS, "ask"] else answer
        is_valid = answer_problem(answer) is None and answer["action"] != "native"
        if is_valid or said["action"] not in REFUSALS:
            return answer if is_valid else None
        return {"action": said["action"], "message": first_text(said, ["message", *REASONS], {}) or ""}
    words = [first_value(said, [path]) for path in DECISIONS]
    message = first_text(said, REASONS, {}) or ""
    if said.get("continue") is False:
        return {"action": "halt", "message": message}
    if said.get("cancel") is True or any(word in REFUSING_WORDS for word in words):
        return {"action": "block", "message": message}
    wanted = first_value(said, NEW_INPUTS) if event["event"] in GATES else None
    changes = differences(event.get("input", {}), wanted) if isinstance(wanted, dict) else {}
    if "ask" in words and event["event"] in GATES:
        return {"action": "ask", "message": message, "input": changes}
    if changes:  # passed on as it is, it would be a change that no guard has judged
        return {"action": "modify", "input": changes}
    is_harmless = all(word in HARMLESS_WORDS for word in words) and all(key in KNOWN_KEYS for key in said)
    return {"action": "approve"} if is_harmless else None
