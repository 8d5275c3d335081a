"""From an answer to the stdout, stderr and exit code that the agent obeys."""

from __future__ import annotations

from hookonce._core.answer import answer_problem, misplacement
from hookonce._core.call import find_call
from hookonce._core.detect import UNKNOWN
from hookonce._core.dialect import event_entry, fields_of, load_dialect
from hookonce._core.fallback import joined, plan_answer
from hookonce._core.offers import offered_templates
from hookonce._core.template import filled
from hookonce._core.values import first_value, is_blank, merged
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

EMPTY_OUTPUT = "(no output)"


def render_answer(event: Object, answer: Json) -> Object:
    """`{"ok": {stdout, stderr, exitCode, applied, warnings}}`, or `{"error": cause}` for a wrong answer."""
    problem = answer_problem(answer) or misplacement(answer["action"], event["event"])
    if problem is not None:
        return {"error": problem}
    if answer["action"] == "native":
        streams = {"stdout": answer["stdout"], "stderr": answer.get("stderr") or ""}
        return {"ok": {**streams, "exitCode": answer.get("exitCode") or 0, "applied": "native", "warnings": []}}
    dialect = load_dialect(event["dialect"])
    entry = event_entry(event["raw"], dialect, event.get("nativeEvent"))
    call = find_call(event["raw"], dialect, entry)
    offered = offered_templates(event, dialect, entry, call)
    plan = placed_context(plan_answer(answer, event, dialect["name"], offered, call), offered, dialect["name"])
    result = first_value(event["raw"], fields_of(dialect, entry).get("output", []))
    response = write_response(plan, offered, template_values(plan, event, offered[plan["action"]], result))
    return {"ok": {**response, "warnings": response["warnings"] + caveats(plan, event, dialect)}}


def placed_context(plan: Object, offered: Object, name: str) -> Object:
    """The context goes through its own channel, or else with the text that the model reads anyway."""
    action = plan["action"]
    context = plan.get("context") or ""
    template = offered[action]
    if is_blank(context):
        return {**plan, "action": "approve" if action == "context" else action, "context": None}
    if action == "context" or ("context" in offered and not template.get("alone") and "exit" not in template):
        return plan
    if action in ["block", "keep_working", "halt", "replace_output"]:
        key = "output" if action == "replace_output" else "message"
        return {**plan, key: joined([plan[key], context], "\n\n"), "context": None}
    lost = f"{name} takes no context here, so the model does not get it."
    return {**plan, "context": None, "warnings": plan["warnings"] or [lost]}


def template_values(plan: Object, event: Object, template: Object, result: Json) -> Object:
    output = plan.get("output") or ""
    values = {key: plan.get(key) for key in ["message", "context", "notice", "input", "output"]}
    values["event"] = event.get("nativeEvent")
    values["original"] = event.get("output", {}).get("text", "")
    if plan["action"] == "replace_output":
        # Where the replacement travels as a reason, an empty one lets the original through.
        values["message"] = EMPTY_OUTPUT if is_blank(output) else output
    values["result"] = merged(result, filled(template.get("result", {}), values))
    return values


def write_response(plan: Object, offered: Object, values: Object) -> Object:
    notice = joined([plan.get("notice")], "")
    parts = [offered[plan["action"]]]
    if plan["action"] != "context" and plan["context"] is not None:
        parts.append(offered["context"])
    stdout = None
    stderr: list[str | None] = []
    for part in parts:
        if "stdout" in part:
            stdout = merged(stdout, filled(part["stdout"], values))
        stderr.append(filled(part.get("stderr"), values))
    warnings = plan["warnings"]
    if notice != "" and "notice" in offered:
        stdout = with_notice(stdout, filled(offered["notice"]["stdout"], values))
    elif notice != "":
        warnings = warnings + [line for line in notice.split("\n") if not any(line in told for told in warnings)]
        if notice not in stderr:
            stderr.append(labelled(notice))
    text = joined(stderr, "\n")
    return {
        "stdout": "" if stdout is None else to_json(stdout),
        "stderr": "" if text == "" else text + "\n",
        "exitCode": max([part.get("exit", 0) for part in parts]),
        "applied": plan["action"],
        "warnings": warnings,
    }


def with_notice(stdout: Object | None, notice: Object) -> Object:
    """The answer may already use the notice's key, for a message that the person must see too."""
    own = stdout or {}
    return {**own, **{key: joined([own.get(key), text], "\n") for key, text in notice.items()}}


def labelled(text: str) -> str:
    """Says where a line on stderr comes from. It also keeps an agent from taking the line for JSON."""
    return text if text.startswith("hookonce: ") else "hookonce: " + text


def caveats(plan: Object, event: Object, dialect: Object) -> list[str]:
    if dialect["id"] == UNKNOWN and plan["action"] != "approve":
        return ["The caller is unknown, so this is the form that most agents obey. It may not be honoured."]
    limit = dialect["context_limit"]
    is_remark = plan["action"] == "block" and event["event"] == "tool:after"
    length = len(plan["context"] or "") + (len(plan["message"]) if is_remark else 0)
    if limit is None or length <= limit["characters"]:
        return []
    return [f"The context has {length} characters. Past {limit['characters']}, {dialect['name']} {limit['beyond']}."]
