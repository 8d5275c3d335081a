"""Any agent's event, as the agent that a hook was written for would have sent it. The names come from its data."""

from __future__ import annotations

import os
import time

from hookonce._core.dialect import STOPS, fields_of, load_dialect
from hookonce._core.values import merged
from hookonce._dispatch._foreign.calls import as_sent, native_calls, placed
from hookonce._generated.forms import FORMS
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch._foreign.calls import NativeCall
    from hookonce._json_text import Json, Object
    from hookonce._sdk.event import HookEvent

REASON_KEYS = {"session:start": "source", "session:stop": "reason", "notification": "notification_type"}
# Each agent has a word of its own for a fresh start.
LATER_STARTS = ("resume", "clear", "compact")
FAILURE = "Failure"


def dialect_for(agent: str, native_event: str | None) -> Object:
    """An agent may spell its payloads by the way in which the entry spells the event."""
    dialects = [load_dialect(name) for name in FORMS[agent]["dialects"]]
    return next((each for each in dialects if native_event in each["events"]), dialects[0])


def translated_payloads(event: HookEvent, dialect: Object, native_event: str | None, root: str) -> list[Object]:
    """None at all if that agent would not have started the hook."""
    entries = {
        name: variant
        for name, variants in dialect["events"].items()
        for variant in variants
        if variant["event"] == event.event != "unknown" and "*" not in name
    }
    event = _with_exit_code(event)
    payloads = []
    for call in native_calls(event, dialect) if event.tool else [None]:
        names = [name for name in entries if native_event in (None, name) and _fires(name, entries, event, call)]
        names += list(entries) if native_event is None and event.event in STOPS else []
        payloads += [_payload(event, dialect, name, entries[name], call, root) for name in names[:1]]
    return payloads


def _with_field(payload: Object, fields: Object, name: str, value: Json) -> Object:
    paths = [path for path in fields.get(name, []) if not path.startswith("$")]
    return merged(payload, placed(paths[0], value)) if paths and value is not None else payload


def _with_exit_code(event: HookEvent) -> HookEvent:
    """Some agents tell of a failed command only in their transcript."""
    if event.tool != "bash" or event.output is None or event.output.exit_code is not None:
        return event
    from hookonce import transcript

    try:
        code = transcript.exit_code(event)
    except transcript.NotKnown:
        return event
    error = {"error": f"Exit code {code}"} if code else {}
    return type(event)({**error, **event._wire, "output": {**event.output, "exitCode": code}})


def _fires(name: str, entries: Object, event: HookEvent, call: NativeCall | None) -> bool:
    entry = entries[name]
    if "call" in entry:
        return call is not None and call[0] == entry["call"]["tool"]
    if "mcp" in name.lower():
        return event.tool == "mcp"
    if event.event == "tool:after" and any(each.endswith(FAILURE) for each in entries):
        return name.endswith(FAILURE) == (event.error is not None)
    if event.event in STOPS:
        has_own_event = event.reason in [each.get("reason") for each in entries.values()]
        return bool(entry.get("reason") == (event.reason if has_own_event else None))
    return True


def _payload(event: HookEvent, dialect: Object, name: str, entry: Object, call: NativeCall | None, root: str) -> Object:
    form, fields = FORMS[dialect["agent"]], fields_of(dialect, entry)
    fields = {"sessionId": ["session_id"], "prompt": ["prompt"], **fields}
    now = {"$time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), "$milliseconds": int(time.time() * 1000)}
    payload = _filled(form["constants"], now)
    values = {
        "sessionId": event.session_id,
        "transcriptPath": "",
        "cwd": event.cwd or os.getcwd(),
        "projectDir": root,
        "nativeEvent": name,
        "agentId": event.agent_id,
        "toolUseId": event.tool_use_id,
        "prompt": event.prompt,
        "message": event.message,
        "error": _error_of(event),
        "reply": event.reply,
        "stopHookActive": bool(event.stop_hook_active) if event.event in STOPS else None,
        **(_call_fields(event, dialect, name, entry, call) if call else {}),
    }
    for field, value in values.items():
        payload = _with_field(payload, fields, field, value)
    for key, path in entry.get("call", {}).get("args", {}).items() if call else []:
        payload = merged(payload, placed(path, call[1].get(key)))  # type: ignore[index]
    if event.event == "session:start":
        payload["source"] = event.reason if event.reason in LATER_STARTS else "startup"
    elif event.event in REASON_KEYS:
        payload[REASON_KEYS[event.event]] = event.reason or "other"
    elif event.event in STOPS and "status" in fields.get("reason", []):
        payload["status"] = event.reason
    return dict(payload)


def _error_of(event: HookEvent) -> str | None:
    """With a command's output: after a failure, some agents give their hooks nothing else."""
    if event.error is None or event.output is None or event.error in event.output.text:
        return event.error and (event.output.text if event.output else event.error)
    return event.error if event.output.text in event.error else f"{event.error}\n{event.output.text}"


def _call_fields(event: HookEvent, dialect: Object, name: str, entry: Object, call: NativeCall) -> Object:
    implied, is_mcp = entry.get("call", {}), event.tool == "mcp"
    call = call if implied else as_sent(call, dialect)
    has_result = event.output is not None and not name.endswith(FAILURE)
    return {
        "nativeTool": None if implied else call[0],
        "mcpServer": event.mcp_server if is_mcp else None,
        "mcpTool": event.mcp_tool or event.native_tool if is_mcp else None,
        "input": None if "args" in implied else call[1],
        "output": _result(event, dialect, entry, call) if has_result else None,
    }


def _result(event: HookEvent, dialect: Object, entry: Object, call: NativeCall) -> Json:
    assert event.output is not None
    text, form, results = event.output.text, dialect["output"], FORMS[dialect["agent"]]["results"]
    if entry.get("plain_output"):
        return text
    tool = "mcp" if event.tool == "mcp" else dialect["tools"].get(call[0], [{}])[-1].get("tool")
    path = call[1].get("file_path") if isinstance(call[1], dict) else None
    result = placed(form["text"][0], text) if form["text"] else text
    result = _filled(results.get(tool, results["*"]), {"$output": text, "$path": path}) if results else result
    if form["exit_code"] and event.output.exit_code is not None:
        result = merged(result, placed(form["exit_code"][0], event.output.exit_code))
    return to_json(result) if form["packed"] else result


def _filled(template: Json, values: Object) -> Json:
    if isinstance(template, dict):
        return {key: value for key, item in template.items() if (value := _filled(item, values)) is not None}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    return values.get(template, template) if isinstance(template, str) else template
