"""`hookonce trace`."""

from __future__ import annotations

import collections
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from hookonce._check.traces import TraceLine, read_trace
from hookonce._cli.report import Failure, json_option, plain, print_json, print_line, print_table

WIDEST_CELL = 60
STYLES = {"approve": "green", "block": "red", "halt": "red"}


@click.command("trace")
@click.argument("file", envvar="HOOKONCE_TRACE", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the last N calls.")
@json_option
def command(file: Path | None, last: int | None, as_json: bool) -> None:
    """Show every call of a hook, from a trace file.

    To make a trace, start the agent with HOOKONCE_TRACE set to a file's absolute path. Each call of a hook then adds a
    line to that file. Without FILE, this reads the file that the variable names.

    \b
    Examples:
      HOOKONCE_TRACE=~/hooks.jsonl claude
      hookonce trace ~/hooks.jsonl --last 20
      hookonce check --payload ~/hooks.jsonl -- guard.py
    """
    if file is None:
        raise click.UsageError("Name the trace, or set HOOKONCE_TRACE.")
    try:
        lines = collections.deque(read_trace(file), maxlen=last)
    except FileNotFoundError:
        raise Failure(f"{file} does not exist, so no hook has written to it. Try hookonce doctor.") from None
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}") from None
    if as_json:
        print_json([{"line": line.number, **line.record} for line in lines if line.record])
    elif lines:
        headings = ["Line", "Time", "Agent", "Event", "About", "Answer", "ms", "Note"]
        print_table(headings, [_row(line, line.record) for line in lines if line.record])
    else:
        print_line(f"{file} has no calls yet.")
    for line in lines:
        if line.problem:
            click.echo(f"{file}:{line.number}: {line.problem}", err=True)
    if lines and not any(line.record for line in lines):
        raise SystemExit(1)


def _row(line: TraceLine, record: dict[str, Any]) -> list[str | Text]:
    event, response = record["event"], record["response"]
    answer = record["answer"] if isinstance(record.get("answer"), dict) else {}
    asked, applied = answer.get("action", "error"), str(response.get("applied"))
    about = event.get("commands") or event.get("paths") or event.get("prompt") or event.get("nativeTool")
    return [
        str(line.number),
        _local_time(record["time"]),
        str(event.get("caller")),
        str(event.get("event")),
        _cell(about),
        plain(applied if asked == applied else f"{asked} > {applied}", STYLES.get(applied, "yellow")),
        str(record["durationMs"]),
        _cell(record.get("error") or response.get("warnings") or answer.get("message") or answer.get("context")),
    ]


def _local_time(milliseconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(milliseconds / 1000):%m-%d %H:%M:%S}"
    except (OverflowError, OSError, ValueError):
        return str(milliseconds)


def _cell(value: object) -> str:
    text = " ".join(("; ".join(map(str, value)) if isinstance(value, list) else str(value or "")).split())
    return text if len(text) <= WIDEST_CELL else text[: WIDEST_CELL - 3] + "..."
