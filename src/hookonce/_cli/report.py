"""How commands report: a table for people, coloured only on a terminal, or JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hookonce._person.terminal import visible

UNWRAPPED = 10_000

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


class Failure(click.ClickException):
    """Ends the command with this message. It may hold users' text."""

    def __init__(self, cause: object) -> None:
        super().__init__(str(plain(str(cause))))


def plain(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup, and no escape sequence that a terminal would obey."""
    return Text("\n".join(map(visible, text.split("\n"))), style)


def print_line(text: str = "", style: str = "") -> None:
    Console(soft_wrap=True).print(plain(text, style))


def print_error(text: str) -> None:
    Console(soft_wrap=True, stderr=True).print(plain(text))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=UNWRAPPED)).print(table)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
