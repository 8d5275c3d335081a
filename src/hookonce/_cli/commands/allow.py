from __future__ import annotations

import click

from hookonce._cli.completing import refusal_ids
from hookonce._cli.person import plain_errors
from hookonce._person.allowing import allow


@click.command()
@click.argument("decision", metavar="ID", shell_complete=refusal_ids)
def command(decision: str) -> None:
    """Let one refused call through, once.

    It shows you the call and asks. The agent then has ten minutes to make exactly that call again. Run it in your own
    terminal. `hookonce why` shows the ID.

    \b
    Examples:
      hookonce allow 3f9c0a71be
    """
    with plain_errors():
        allow(decision)
