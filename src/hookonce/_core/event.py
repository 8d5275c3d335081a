"""From a payload to the event that schema.json describes."""

from __future__ import annotations

from hookonce._core.call import argument_texts, common_input, find_call, is_cut_off
from hookonce._core.deadline import deadline_ms
from hookonce._core.detect import UNKNOWN, detect
from hookonce._core.dialect import GATES, STOPS, event_entry, field_text, fields_of, load_dialect, native_event
from hookonce._core.facts import handed_facts
from hookonce._core.files import named_files, resolved_files
from hookonce._core.limits import files_excess, patch_excess
from hookonce._core.offers import honoured_actions, offered_templates
from hookonce._core.output import call_outcome
from hookonce._core.paths import is_windows_path, resolve_path
from hookonce._core.values import (
    first_text,
    first_value,
    has_wanted,
    is_integer,
    matches,
    matches_any,
    present,
    texts_at,
)
from hookonce._json_text import SPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

FIELDS_AS_SENT = ["turnId", "toolUseId", "parentToolUseId", "transcriptPath", "model"]
EVENTS_WITH_A_REASON = ["session:start", "session:stop", "notification"]


def parse_payload(payload: Object, env: Object, caller: str | None) -> Object:
    """`{"ok": event}`, or `{"error": cause, "kind": …}` for a payload that a guard could not judge."""
    return parsed_in(payload, env, load_dialect(detect(payload, env, caller)))


def parsed_in(payload: Object, env: Object, dialect: Object) -> Object:
    for cause, pattern in dialect["unreadable"].items():
        if matches(payload, pattern):
            return {"error": cause, "kind": "ParseError"}
    name = native_event(payload, dialect)
    entry = event_entry(payload, dialect, name)
    call = find_call(payload, dialect, entry)
    if call is not None and is_cut_off(call):
        return {"error": "the tool's arguments are cut off, past a limit or not valid JSON", "kind": "ParseError"}
    patches = [] if call is None else argument_texts(call, "patch")
    excess = patch_excess(patches)
    files = [] if call is None or excess is not None else named_files(call, patches)
    sent = sent_folders(payload, env, fields_of(dialect, entry), call)
    excess = excess or files_excess(files, sent)
    if excess is not None:
        return {"error": "the input is too large: " + excess, "kind": "TooLarge"}
    event = build_event(payload, env, dialect, name, entry, call, subject_fields(call, files, sent, dialect, env))
    return {"ok": {**event, **handed_facts(event, env)}}


def event_without_call(payload: Object, env: Object, dialect: Object, name: str | None) -> Object:
    """Enough of an event to answer it."""
    entry = event_entry(payload, dialect, name)
    sent = sent_folders(payload, env, fields_of(dialect, entry), None)
    return build_event(payload, env, dialect, name, entry, None, subject_fields(None, [], sent, dialect, env))


def build_event(
    payload: Object, env: Object, dialect: Object, name: str | None, entry: Object, call: Object | None, subject: Object
) -> Object:
    fields = fields_of(dialect, entry)
    session_id = first_text(payload, ["thread_id", "session_id", "sessionId"] + fields.get("sessionId", []), {})
    event = present(
        {
            "event": entry["event"],
            "caller": dialect["agent"],
            "sessionId": session_id or "",
            **subject,
            **event_fields(payload, dialect, entry, call),
            **subagent_fields(payload, dialect, entry, session_id),
            **{key: field_text(payload, fields, key) for key in FIELDS_AS_SENT},
            "dialect": dialect["id"],
            "nativeEvent": name,
            "raw": payload,
            "deadlineMs": deadline_ms(env, dialect) if entry["event"] in GATES else None,
            "readsStderr": dialect["id"] == UNKNOWN or (name or "") in dialect["stderr_events"],
        }
    )
    # Nothing is known of what an unknown caller honours.
    can = ["approve"] if dialect["id"] == UNKNOWN else honoured_actions(offered_templates(event, dialect, entry, call))
    return {**event, "can": can}


def sent_folders(payload: Object, env: Object, fields: Object, call: Object | None) -> list[str]:
    """The project's, the agent's and the call's own. Each is relative to the one before, or empty."""
    project = first_text(payload, fields.get("projectDir", []), env)
    own = None if call is None else first_text(call["arguments"], call["spec"].get("cwd", []), {})
    return [project or "", field_text(payload, fields, "cwd") or "", own or ""]


def folders(sent: list[str], home: str | None) -> Object:
    cwd = None
    for folder in sent:
        if folder != "":
            cwd = resolve_path(folder, None if folder.startswith("/") else cwd, home)
    return {"cwd": cwd, "projectDir": None if sent[0] == "" else resolve_path(sent[0], None, home)}


def subject_fields(call: Object | None, named: list[Object], sent: list[str], dialect: Object, env: Object) -> Object:
    """Where the agent works, and what the call does there."""
    home = first_text({}, ["$HOME", "$USERPROFILE"], env)
    place = folders(sent, home)
    if call is None:
        return {**place, "commands": [], "files": [], "paths": []}
    spec = call["spec"]
    files = resolved_files(named, dialect, place["cwd"] or first_text({}, ["$PWD"], env), home)
    usual_shell = windows_shell(dialect, env) if is_windows_path(place["cwd"] or "") else "sh"
    return {
        **place,
        "tool": spec.get("tool", call["name"]),
        "nativeTool": call["name"],
        **call["mcp"],
        "shell": spec.get("shell", usual_shell) if spec.get("tool") == "bash" else None,
        "input": common_input(call),
        "commands": argument_texts(call, "command"),
        "files": files,
        "paths": [file["path"] for file in files],
    }


def windows_shell(dialect: Object, env: Object) -> Json:
    for sign in dialect["windows_shell_signs"]:
        if has_wanted([first_text({}, sign["variables"], env)], sign["values"]):
            return sign["shell"]
    return dialect["windows_shell"]


def event_fields(payload: Object, dialect: Object, entry: Object, call: Object | None) -> Object:
    """The fields that belong to one kind of event."""
    kind = entry["event"]
    fields = fields_of(dialect, entry)
    if kind == "tool:after":
        return call_outcome(payload, dialect, entry, call is not None and call["spec"].get("tool") == "bash")
    if kind == "prompt:submit":
        prompts = texts_at(payload, ["prompt", "user_prompt"] + fields.get("prompt", []))
        prompt = ([text for text in prompts if text != ""] + [""])[0]
        return {
            "prompt": without_wrapper(without_preamble(prompt, dialect["prompt_preamble"]), dialect["prompt_wrapper"])
        }
    reason = entry.get("reason") or field_text(payload, fields, "reason")
    if kind in STOPS:
        return {
            "reason": turn_ending(reason),
            "reply": field_text(payload, fields, "reply"),
            "error": field_text(payload, fields, "error"),
            "stopHookActive": was_kept_working(payload, fields),
        }
    if kind in EVENTS_WITH_A_REASON:
        return {"reason": reason, "message": field_text(payload, fields, "message")}
    return {}


def without_preamble(prompt: str, tags: list[str]) -> str:
    end = prompt.find(tags[1]) if len(tags) == 2 and prompt.startswith(tags[0]) else -1
    return prompt if end < 0 else prompt[end + len(tags[1]) :].lstrip(SPACE)


def without_wrapper(prompt: str, tags: list[str]) -> str:
    if len(tags) != 2 or not prompt.startswith(tags[0]) or not prompt.endswith(tags[1]):
        return prompt
    return prompt[prompt.find(">") + 1 : len(prompt) - len(tags[1])]


def turn_ending(reason: str | None) -> str:
    if reason in ["aborted", "cancelled", "interrupted"]:
        return "aborted"
    return "error" if reason in ["error", "failed", "timeout"] else "completed"


def was_kept_working(payload: Object, fields: Object) -> bool | None:
    sent = first_value(payload, fields.get("stopHookActive", []))
    if is_integer(sent):
        return int(sent) > 0
    return None if sent is None else sent is True or sent == "true"


def subagent_fields(payload: Object, dialect: Object, entry: Object, session_id: str | None) -> Object:
    fields = fields_of(dialect, entry)
    is_subagent = False if matches_any(payload, dialect["main_agent"]) else None
    if entry["event"] in ["agent:start", "agent:stop"] or matches_any(payload, dialect["subagent"]):
        is_subagent = True
    transcript = field_text(payload, fields, "transcriptPath")
    if dialect["transcript_names_session"] and transcript is not None and session_id is not None:
        file_name = transcript[max([transcript.rfind("/"), transcript.rfind("\\")]) + 1 :]
        is_subagent = is_subagent or session_id not in file_name
    return {
        "agentId": field_text(payload, fields, "agentId") if is_subagent else None,
        "isSubagent": is_subagent,
        "isOwnTurn": not (is_subagent and entry["event"] == "tool:after"),
    }
