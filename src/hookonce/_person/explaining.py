"""`why`: one line of the log in full."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hookonce import paths
from hookonce._person.allowing import obstacle_to_allowing
from hookonce._person.decisions import Record, name_of, record_named, refusals_in, show_call, show_cause
from hookonce._person.terminal import moment_of, say, say_under, visible
from hookonce.hooks import lock
from hookonce.shell import programs

MOST_SHOWN = 20


def why(name: str | None, typed: Callable[[str], str]) -> None:
    """`typed` gives a command as this person has to type it."""
    record = record_named(name)
    say_under("Id", record["id"])
    show_call(record)
    say_under("Read as", "\n".join(map(visible, _reading(record.get("call", {})))))
    say()
    for cause in record.get("by", []):
        show_cause(cause)
    say_under("Outcome", _outcome(record))
    if refusals_in(record) and record["kind"] == "decision":
        say()
        say_under("Allow it", "\n".join(map(visible, _ways_on(record, typed))))


def _reading(call: Record) -> Iterator[str]:
    """Of the text in the log, and with the files that are there now."""
    if "command" not in call:
        return
    given = call["command"], call.get("shell"), call.get("cwd")
    lines = [
        f"runs {' '.join(program.argv) or 'something'}{f' ({program.unknown})' if program.unknown else ''}"
        for program in programs(*given[:2], cwd=given[2])
        if program.argv or program.unknown
    ]
    lines += [f"{'' if x.is_certain else 'perhaps '}{x.access}s {x.path}" for x in paths.shell_files(*given)]
    yield from lines[:MOST_SHOWN]
    if len(lines) > MOST_SHOWN:
        yield f"and {len(lines) - MOST_SHOWN} more"


def _outcome(record: Record) -> str:
    if record["kind"] == "decision":
        lifted = "".join(f" The person had allowed {each}." for each in record.get("allowed", []))
        instead = f", as it cannot {record['asked']}" * (record["asked"] != record["given"])
        return f"At {record['event']} the agent was given {record['given']}{instead}, after {record['ms']} ms.{lifted}"
    if record["kind"] == "pause":
        return f"The person paused this until {moment_of(record['until']):%Y-%m-%d %H:%M}."
    return f"The person allowed {record['decision']}." if record["kind"] == "allow" else "The person ended a pause."


def _ways_on(record: Record, typed: Callable[[str], str]) -> Iterator[str]:
    obstacle = obstacle_to_allowing(record)
    yield f"It cannot be allowed. {obstacle}" if obstacle else f"Once: {typed('allow ' + record['id'])}"
    for cause in (cause for cause in refusals_in(record) if "name" in cause):
        hook, _, rule = name_of(cause).partition("/")
        if not cause.get("final"):
            yield f"For a while, in that project: {typed(f'pause {name_of(cause)} --for 1h')}"
        if rule and rule not in ("unknown", *lock.RULES):
            yield f'For good: add "{rule}" to `skip` of [hooks.{hook}].'
        else:
            yield f"For good: change {hook} in the file above, or ask those who keep that file."
