from __future__ import annotations

import click

from hookonce._cli.person import plain_errors
from hookonce._person.pausing import resume


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """End a pause in this project, or all of them.

    \b
    Examples:
      hookonce resume
      hookonce resume tests
    """
    with plain_errors():
        resume(name)
