"""Writing an answer into the decision log."""

from __future__ import annotations

from hookonce._dispatch.logged_call import LoggedCall
from hookonce._state.decisions import append_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookonce._json_text import Object

MOST_CAUSES = 20
LONGEST_SESSION = 200


def record_decision(
    event: Object, facts: Object, causes: list[Object], masks: list[str], set_deadline: Callable[[], None]
) -> str | None:
    """Gives its id, if it was written."""
    logged = LoggedCall(event, masks, set_deadline)
    call = logged.fields()
    fields = {
        "agent": event["caller"],
        "session": str(event.get("sessionId", ""))[:LONGEST_SESSION],
        "event": event["event"],
        **facts,
        "call": call,
        "by": [
            _present({**cause, **{key: logged.message(cause.get(key)) for key in ("message", "error")}})
            for cause in causes[:MOST_CAUSES]
        ],
    }
    return append_record("decision", _present(fields))


def _present(fields: Object) -> Object:
    return {key: value for key, value in fields.items() if value or type(value) is int}
