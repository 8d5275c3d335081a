"""The conversation so far, in the same form under every agent.

for message in transcript.messages(event, last=20):
    print(message.kind, message.text, message.commands)
"""

from __future__ import annotations

from itertools import islice

from hookonce._core.dialect import STOPS
from hookonce._generated.transcripts import FORMATS
from hookonce.transcript._messages import Message, holds, messages_in
from hookonce.transcript._places import conversation_of
from hookonce.transcript._records import NotKnown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import HookEvent

__all__ = ["Message", "NotKnown", "exit_code", "last_reply", "messages", "newest_first"]

# A call's result is among the last messages, even where many calls ran at once.
MOST_SEARCHED = 500


def newest_first(event: HookEvent) -> Iterator[Message]:
    """The messages from the last to the first. Only as much is read as is asked for. Raises NotKnown."""
    conversation, reply = conversation_of(event), (event.reply or "").strip()
    if event.event in STOPS:
        conversation.wait_for(event.raw)
    found = messages_in(conversation, event.cwd or "")
    newest = next(found)
    written = newest.text.strip() if newest.kind == "reply" else None
    if reply and not (written and (reply.endswith(written) or written.startswith(reply))):
        yield Message("reply", reply)  # some agents write it only after the hooks
    yield newest
    yield from found


def messages(event: HookEvent, last: int | None = None) -> list[Message]:
    """All messages, or the `last` ones, in their order. Raises NotKnown, and never gives an empty list."""
    if last is not None and last < 1:
        raise ValueError(f"last is a number of messages from 1 up, not {last!r}")
    return list(islice(newest_first(event), last))[::-1]


def last_reply(event: HookEvent) -> str:
    """The model's last text. At a stop it is the one that ends the turn, or "" if none does. Raises NotKnown."""
    if event.event not in STOPS:
        return next((message.text for message in newest_first(event) if message.kind == "reply"), "")
    if event.reply and not FORMATS.get(event.caller, {}).get("joins_replies"):
        return event.reply
    try:
        newest = next(newest_first(event))
    except NotKnown:
        if event.reply:
            return event.reply
        raise
    return newest.text if newest.kind == "reply" else ""


def exit_code(event: HookEvent) -> int:
    """After a shell command: its exit code, from the event or else from the transcript. Raises NotKnown."""
    if event.output is None or event.tool != "bash":
        raise NotKnown("only the event after a shell command has an exit code")
    if event.output.exit_code is not None:
        return event.output.exit_code
    succeeded = FORMATS.get(event.caller, {}).get("succeeded")
    if succeeded and event.error is None and holds(succeeded, event.raw):
        return 0
    for message in islice(newest_first(event), MOST_SEARCHED) if event.tool_use_id else []:
        if message.call_id == event.tool_use_id:
            if message.exit_code is not None:
                return message.exit_code
            break
    raise NotKnown("neither the event nor the transcript has this command's exit code")
