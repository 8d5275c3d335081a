from __future__ import annotations

import click

from hookonce._cli.person import plain_errors
from hookonce._person.pausing import pause


@click.command()
@click.argument("name", required=False)
@click.option("--for", "duration", required=True, metavar="TIME", help="How long, such as 30m or 1h. At most 7d.")
def command(name: str | None, duration: str) -> None:
    """Switch a hook or a rule off in this project, or all of them.

    It changes no file of the project, and needs a terminal. What is final stays on.

    \b
    Examples:
      hookonce pause tests --for 30m
      hookonce pause guard/push --for 10m
      hookonce pause --for 1h
    """
    with plain_errors():
        pause(name, duration)
