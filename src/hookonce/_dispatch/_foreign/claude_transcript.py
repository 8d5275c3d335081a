"""Any agent's conversation in Claude Code's format, as a private file that lasts while one hook runs."""

from __future__ import annotations

import contextlib
import json
import os

from hookonce import transcript
from hookonce._core.dialect import load_dialect
from hookonce._dispatch._foreign.calls import native_calls
from hookonce._state import state_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce._json_text import Object
    from hookonce._sdk.event import HookEvent

# It is written at each event, so its cost must not grow with the conversation.
MOST_MESSAGES, MOST_AT_A_TOOL, MOST_CHARACTERS = 1000, 100, 2**22


@contextlib.contextmanager
def claude_transcript(event: HookEvent) -> Iterator[str]:
    """Its path, or "" if nothing of the conversation is known."""
    lines, path, draft = _newest_lines(event), "", ""
    try:
        with contextlib.suppress(OSError):
            if lines:
                draft = state_file("transcripts", f"{os.getpid()}-{os.urandom(8).hex()}.jsonl")
                with open(draft, "x", encoding="utf-8", newline="") as file:
                    file.writelines(reversed(lines))
                path = draft
        yield path
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def _newest_lines(event: HookEvent) -> list[str]:
    lines: list[str] = []
    size = 0
    try:
        for message in transcript.newest_first(event):
            lines.append(_line(message, event))
            size += len(lines[-1])
            if len(lines) == (MOST_AT_A_TOOL if event.tool else MOST_MESSAGES) or size > MOST_CHARACTERS:
                break
    except transcript.NotKnown:
        return lines or ([_line(transcript.Message("reply", event.reply), event)] if event.reply else [])
    return lines


def _line(message: transcript.Message, event: HookEvent) -> str:
    role = "assistant" if message.kind in ("reply", "call") else "user"
    record = {"type": role, "message": {"role": role, "content": _content(message)}, "isSidechain": False}
    # Without spaces, as Claude Code writes it: hooks search it with grep.
    return json.dumps({**record, "sessionId": event.session_id, "cwd": event.cwd}, separators=(",", ":")) + "\n"


def _content(message: transcript.Message) -> str | list[Object]:
    if message._event is not None:
        calls = native_calls(message._event, load_dialect("claude-code"))
        return [{"type": "tool_use", "id": message.call_id, "name": name, "input": given} for name, given in calls]
    if message.kind == "result":
        result = {"tool_use_id": message.call_id, "content": message.text, "is_error": message.has_failed}
        return [{"type": "tool_result", **result}]
    return message.text if message.kind == "prompt" else [{"type": "text", "text": message.text}]
