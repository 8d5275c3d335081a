from __future__ import annotations

import os
from pathlib import Path

import click

from hookonce._cli.person import filter_options, filtered, plain_errors
from hookonce._cli.report import print_line
from hookonce._report import page_of
from hookonce._state import state_file


@click.command()
@filter_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write it. By default, beside the log.",
)
def command(output: Path | None, **filters: str | None) -> None:
    """Write the log as a web page, with charts and search.

    The page loads nothing from anywhere, and only you can read its file.

    \b
    Examples:
      hookonce report
      hookonce report --project --since 30d -o report.html
    """
    with plain_errors():
        page = page_of(filtered(**filters), {name: value for name, value in filters.items() if value})
        path = output or Path(state_file("report.html"))
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(page.encode())
    print_line(f"Wrote {path.absolute().as_uri()}")
