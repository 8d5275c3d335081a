from __future__ import annotations

import click

from hookonce._cli.completing import hook_names
from hookonce._cli.person import plain_errors
from hookonce._person.pausing import resume


@click.command()
@click.argument("name", required=False, shell_complete=hook_names)
def command(name: str | None) -> None:
    """End a pause early.

    Without a NAME, it ends every pause in this project.

    \b
    Examples:
      hookonce resume
      hookonce resume tests
    """
    with plain_errors():
        resume(name)
