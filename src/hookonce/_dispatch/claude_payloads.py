"""Any agent's event, as Claude Code would have sent it. The names come from Claude Code's data."""

from __future__ import annotations

import os

from hookonce._core.dialect import STOPS
from hookonce._core.values import present

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._sdk.event import FileAccess, HookEvent
    from hookonce._sdk.json_text import Json, Object

FILE_TOOLS = ["read_file", "write_file", "edit_file", "delete_file", "move_file"]
REASON_KEYS = {"session:start": "source", "session:stop": "reason", "notification": "notification_type"}


def claude_payloads(event: HookEvent, dialect: Object) -> list[Object]:
    """None for an event that Claude Code lacks. Several for a call on several files, as its tools take one each."""
    names = [name for name, variants in dialect["events"].items() if variants[-1]["event"] == event.event]
    if event.event == "unknown" or not names:
        return []
    has_failed = event.event == "tool:after" and event.error is not None
    payload = {
        "session_id": event.session_id,
        "transcript_path": event.transcript_path or "",
        "cwd": event.cwd or os.getcwd(),
        "permission_mode": "default",
        "hook_event_name": "PostToolUseFailure" if has_failed else names[0],
        "agent_id": event.agent_id,
        "tool_use_id": event.tool_use_id,
        "prompt": event.prompt,
        "message": event.message,
        "error": event.error,
        "last_assistant_message": event.reply,
        "stop_hook_active": bool(event.stop_hook_active) if event.event in STOPS else None,
    }
    if event.event in REASON_KEYS:
        payload[REASON_KEYS[event.event]] = event.reason or ("startup" if event.event == "session:start" else "other")
    if event.tool is None:
        return [present(payload)]
    output = None if event.output is None or has_failed else event.output.text
    return [
        present({**payload, "tool_name": name, "tool_input": given, "tool_response": _response(name, given, output)})
        for name, given in _calls(event, dialect)
    ]


def _calls(event: HookEvent, dialect: Object) -> list[tuple[str, Object]]:
    given = event.input or {}
    if event.tool == "mcp":
        return [(f"mcp__{event.mcp_server or 'unknown'}__{event.mcp_tool or event.native_tool}", given)]
    names = [name for name, variants in dialect["tools"].items() if variants[-1].get("tool") == event.tool]
    own = (names[0] if names else str(event.tool), given)
    if event.tool in FILE_TOOLS and event.files:
        return [_file_call(file, event) for file in event.files]
    # A shell command may be a patch.
    return [own, *(_file_call(file, event) for file in event.files if event.tool == "bash")]


def _file_call(file: FileAccess, event: HookEvent) -> tuple[str, Object]:
    """Claude Code has no tool that deletes or moves. A hook that protects files watches for writes."""
    given = event.input or {}
    # One path may come in several spellings.
    is_one_file = len(event.files) == 1 or (isinstance(given.get("file_path"), str) and "destination" not in given)
    arguments = {**(given if is_one_file else {}), "file_path": file.path}
    if file.access == "read":
        return "Read", arguments
    if event.tool == "edit_file" and file.access == "write":
        return "Edit", {"old_string": "", "new_string": file.new_text or "", **arguments}
    return "Write", {"content": file.new_text or "", **arguments}


def _response(name: str, given: Object, text: str | None) -> Json:
    if text is None:
        return None
    if name == "Bash":
        return {"stdout": text, "stderr": "", "interrupted": False}
    if name == "Read":
        return {"type": "text", "file": {"filePath": given.get("file_path"), "content": text}}
    if name.startswith("mcp__"):
        return [{"type": "text", "text": text}]
    return present({"filePath": given.get("file_path"), "content": text})
