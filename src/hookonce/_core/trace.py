"""The line that a hook appends to HOOKONCE_TRACE. It is a stored format: docs/formats.md describes it."""

from __future__ import annotations

from hookonce._core.values import present
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

TRACE_VERSION = 1


def trace_line(event: Object, answer: Json, error: str | None, response: Object, time: int, duration: int) -> str:
    """`error` is why `on_error` applied. `time` is the start, and both it and `duration` are in milliseconds."""
    record = {
        # First, so that a reader can find the next record after one that a full disk cut short.
        "hookonceTrace": TRACE_VERSION,
        "time": time,
        "durationMs": duration,
        "answer": answer,
        "error": error,
        "response": response,
        "event": {key: value for key, value in event.items() if key != "raw"},
        "payload": event["raw"],
    }
    return to_json(present(record)) + "\n"
