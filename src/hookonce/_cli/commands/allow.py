from __future__ import annotations

import click

from hookonce._cli.person import plain_errors
from hookonce._person.allowing import allow


@click.command()
@click.argument("decision", metavar="ID")
def command(decision: str) -> None:
    """Let one refused call through, once.

    It shows the call and what refused it, and asks you. The agent then has ten minutes to make exactly that call
    again. It needs a terminal.

    \b
    Examples:
      hookonce allow 3f9c0a71be
    """
    with plain_errors():
        allow(decision)
