"""A hook that notes what `hookonce.transcript` tells at each event. It refuses one command, and one stop."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from pathlib import Path

from hookonce import Answer, HookEvent, block, keep_working, run, state, transcript


def _known(read: Callable[[], object]) -> object:
    try:
        return read()
    except transcript.NotKnown as error:
        return {"notKnown": str(error)}


def handle(event: HookEvent) -> Answer | None:
    note = {
        "event": event.to_dict(),
        "kinds": _known(lambda: [message.kind for message in transcript.messages(event)]),
        "reply": _known(lambda: transcript.last_reply(event)),
        "exitCode": _known(lambda: transcript.exit_code(event)),
    }
    Path(f"/exchange/event-{time.time_ns()}.json").write_text(json.dumps(note))
    if event.event == "tool:before" and event.commands == ["touch refused"]:
        return block("REFUSED")
    if event.event == "turn:stop" and event.can("keep_working"):
        with state.session(event, "stops") as values:
            values["count"] = values.get("count", 0) + 1
        return keep_working("GO-ON") if values["count"] == 1 else None
    return None


run(handle, on_error="block")
