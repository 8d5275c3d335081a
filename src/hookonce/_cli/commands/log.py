from __future__ import annotations

import itertools

import click
from rich.text import Text

from hookonce._cli.person import filter_options, filtered, plain_errors
from hookonce._cli.report import json_option, plain, print_json, print_line, print_table
from hookonce._person.decisions import Record, name_of, outcome_of, subject_of
from hookonce._person.terminal import moment_of, visible

USUAL_ROWS = 200
WIDEST_CALL = 70
STYLES = {"block": "red", "halt": "red", "allow": "green", "let through": "green", "resume": "green"}


@click.command()
@filter_options
@click.option(
    "--last", type=click.IntRange(min=1), metavar="N", help=f"Only the last N. The table shows {USUAL_ROWS} by default."
)
@json_option
def command(last: int | None, as_json: bool, **filters: str | None) -> None:
    """List what the hooks have stopped, changed or said.

    \b
    Examples:
      hookonce log --since 7d
      hookonce log --project --rule guard/push
      hookonce log --agent codex --json
    """
    with plain_errors():
        found = filtered(**filters)
        shown = list(itertools.islice(found, last if as_json else last or USUAL_ROWS))[::-1]
        has_more = next(found, None) is not None
    if as_json:
        print_json(shown)
    elif shown:
        print_table(["Id", "Time", "Agent", "Project", "Outcome", "By", "Call"], map(_row, shown))
        print_line(f"\n{'There are earlier ones: use --last. ' * has_more}For one in full: hookonce why ID", "dim")
    else:
        print_line("No decision fits." if any(filters.values()) else "The log is empty. Plain approvals are not kept.")


def _row(record: Record) -> list[str | Text]:
    call, outcome = " ".join(subject_of(record).split()), outcome_of(record)
    return [
        visible(record["id"]),
        f"{moment_of(record['time']):%m-%d %H:%M}",
        visible(record.get("agent", "")),
        visible(record.get("project", "").replace("\\", "/").rpartition("/")[2]),
        plain(outcome, STYLES.get(outcome, "yellow")),
        visible(", ".join(dict.fromkeys(map(name_of, record.get("by", []))))),
        visible(call if len(call) <= WIDEST_CALL else call[: WIDEST_CALL - 1] + "…"),
    ]
