from __future__ import annotations

import click

from hookonce._cli.completing import hook_names
from hookonce._cli.person import plain_errors
from hookonce._person.pausing import pause


@click.command()
@click.argument("name", required=False, shell_complete=hook_names)
@click.option("--for", "duration", required=True, metavar="TIME", help="How long, such as 30m or 1h. At most 7d.")
def command(name: str | None, duration: str) -> None:
    """Switch off a hook or a rule for a while.

    Without a NAME, it switches off all of them. The pause is only for you, in this project, and changes none of its
    files. What is marked `final` stays on. Run it in your own terminal.

    \b
    Examples:
      hookonce pause tests --for 30m
      hookonce pause guard/push --for 10m
      hookonce pause --for 1h
    """
    with plain_errors():
        pause(name, duration)
