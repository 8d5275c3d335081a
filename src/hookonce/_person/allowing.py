"""`allow`: letting one refused call through, once."""

from __future__ import annotations

from hookonce._core.dialect import GATES
from hookonce._core.outcome import HOLDING
from hookonce._person.decisions import Record, name_of, record_named, refusals_in, show_call, show_cause
from hookonce._person.log_lines import records
from hookonce._person.terminal import CannotDo, confirm, moment_of, need_terminal, say
from hookonce._state.decisions import append_record, time_text
from hookonce._state.overrides import GRANT_SECONDS, add_override, identity_of

RELATED_SECONDS = 3600


def allow(name: str) -> None:
    need_terminal("allow")
    record = record_named(name)
    if obstacle := obstacle_to_allowing(record):
        raise CannotDo(f"{record['id']} cannot be allowed. {obstacle}")
    refusals = _refusals_of_the_call(record)
    causes = list({str(identity_of(cause)): cause for own in refusals.values() for cause in own}.values())
    show_call(record)
    say()
    for cause in causes:
        show_cause(cause)
    confirm(f"Let this call through once, within {GRANT_SECONDS // 60} minutes?")
    call = {"decision": record["id"], "project": record["project"], "digest": record["call"]["digest"]}
    for (scope, event), own in refusals.items():
        add_override("grant", GRANT_SECONDS, {**call, "scope": scope, "event": event, "lifts": own})
    by = [{key: cause[key] for key in ("name", "folder", "file", "action") if key in cause} for cause in causes]
    about: Record = {key: record[key] for key in ("agent", "session", "project", "call") if key in record}
    append_record("allow", {**about, "decision": record["id"], "by": by})
    say("Allowed. Tell the agent to make the same call again.")


def obstacle_to_allowing(record: Record) -> str | None:
    refusals = refusals_in(record)
    if record["kind"] != "decision" or record.get("given") not in HOLDING or not refusals:
        return "No hook or rule refused a call there."
    if not all("name" in cause for cause in refusals):
        return "The set-up is broken, and may hold any guard. Mend it as the message says."
    if finals := [name_of(cause) for cause in refusals if cause.get("final")]:
        return f"{', '.join(finals)} is final."
    if record["event"] not in GATES or "call" not in record:
        return "Only a tool's call can."
    return "You could not see all that it does: the log lacks a part." if record["call"].get("isCut") else None


def _refusals_of_the_call(record: Record) -> dict[tuple[str, str], list[Record]]:
    """By scope and event. Each scope refuses by itself, and lifting them in turn would never end."""
    found: dict[tuple[str, str], list[Record]] = {}
    since = time_text(moment_of(record["time"]).timestamp() - RELATED_SECONDS)
    for other in records(record["call"]["digest"], since):
        is_same = all(other.get(key) == record.get(key) for key in ("agent", "session", "project"))
        if is_same and obstacle_to_allowing(other) is None:
            own = found.setdefault((other["scope"], other["event"]), [])
            own += [cause for cause in refusals_in(other) if identity_of(cause) not in map(identity_of, own)]
    return found
