"""The event as a later hook gets it, once an earlier one has changed the call or its result."""

from __future__ import annotations

from hookonce._core.call import find_call
from hookonce._core.dialect import event_entry, fields_of, load_dialect
from hookonce._core.event import parse_payload
from hookonce._core.fallback import plan_gate
from hookonce._core.rewrite import differences, rewritten_arguments, wrapped_again
from hookonce._core.values import first_value, first_variant, steps_of, texts_at, unpacked, values_at
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object


def with_changed_call(event: Object, changes: Object, env: Object) -> Object | None:
    """None if the agent's payload cannot say it. No hook could judge that call, so it must not run."""
    dialect = load_dialect(event["dialect"])
    entry = event_entry(event["raw"], dialect, event.get("nativeEvent"))
    call = find_call(event["raw"], dialect, entry)
    if call is None:
        return None
    # Where the agent takes no such change the model is told which call to make, and that is judged too.
    spec = {key: value for key, value in call["spec"].items() if key != "modifiable"}
    arguments = rewritten_arguments({**call, "spec": spec}, changes)
    if arguments is None:
        return None
    payload = payload_with_arguments(event, dialect, entry, wrapped_again(call, arguments))
    revised: Object | None = parse_payload(payload, env, None).get("ok")
    return revised if revised is not None and len(differences(revised.get("input", {}), changes)) == 0 else None


def payload_with_arguments(event: Object, dialect: Object, entry: Object, arguments: Json) -> Json:
    payload = event["raw"]
    implied = entry.get("call", {})
    if "args" in implied:
        for key, path in implied["args"].items():
            payload = with_value(payload, steps_of(path), arguments[key]) if key in arguments else payload
        return payload
    paths = fields_of(dialect, entry).get("input", [])
    for path in [path for path in paths if len(values_at(payload, path)) > 0] + paths:
        spec = first_variant(dialect["tools"].get(event["nativeTool"], []), first_value(payload, [path])) or {}
        inner = steps_of(spec["wraps"]["input"]) if "wraps" in spec else []
        return with_value(payload, steps_of(path) + inner, arguments)
    return payload


def refusal_of_change(event: Object, changes: Object) -> Object:
    """Tells the model to make the changed call itself, which then comes to every hook."""
    dialect = load_dialect(event["dialect"])
    call = find_call(event["raw"], dialect, event_entry(event["raw"], dialect, event.get("nativeEvent")))
    asked = {"action": "modify", "message": "", "input": changes}
    return {"action": "block", "message": plan_gate(asked, "", {"block": {}}, call)["message"]}


def with_changed_output(event: Object, text: str, env: Object) -> Object:
    """The payload keeps its form where that can hold the text, so that an exit code stays."""
    dialect = load_dialect(event["dialect"])
    fields = fields_of(dialect, event_entry(event["raw"], dialect, event.get("nativeEvent")))
    places = fields.get("output", []) + fields.get("error", [])
    payloads = [
        with_value(event["raw"], steps_of(path), result)
        for path in [path for path in places if len(values_at(event["raw"], path)) > 0] + places
        for result in results_with_text(first_value(event["raw"], [path]), dialect["output"]["text"], text)
    ]
    revised = {**event, "output": {**event.get("output", {}), "text": text}}
    for payload in payloads:
        output = parse_payload(payload, env, None).get("ok", {}).get("output", {})
        if output.get("text") == text:
            return {**revised, "raw": payload, "output": {**revised["output"], **output}}
    return revised


def results_with_text(result: Json, paths: list[str], text: str) -> list[Json]:
    used = [path for path in paths if len(texts_at(result, [path])) > 0]
    kept = result
    for path in used:
        kept = with_value(kept, steps_of(path), text if path == used[0] else "")
    return [kept, text] + [with_value({}, steps_of(path), text) for path in paths]


def with_value(container: Json, steps: list[str], value: Json) -> Json:
    """Of a list, only the first item is kept. JSON in a string stays in one."""
    opened = unpacked(container)
    if len(steps) == 0:
        changed = value
    elif steps[0] == "*":
        is_list = isinstance(opened, list) and len(opened) > 0
        changed = [with_value(opened[0], steps[1:], value)] if is_list else with_value(opened, steps[1:], value)
    else:
        own = opened if isinstance(opened, dict) else {}
        changed = {**own, steps[0]: with_value(own.get(steps[0]), steps[1:], value)}
    is_packed = isinstance(container, str) and not isinstance(opened, str)
    return to_json(changed) if is_packed and not isinstance(changed, str) else changed
