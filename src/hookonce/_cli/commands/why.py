from __future__ import annotations

import click

from hookonce._cli.completing import refusal_ids
from hookonce._cli.person import plain_errors
from hookonce._cli.report import json_option, print_json
from hookonce._person.decisions import record_named
from hookonce._person.explaining import why


@click.command()
@click.argument("decision", metavar="[ID]", required=False, shell_complete=refusal_ids)
@json_option
def command(decision: str | None, as_json: bool) -> None:
    """Explain why a call was stopped, and how to let it through.

    Without an ID, it explains the last refusal in this project. `hookonce log` shows the IDs.

    \b
    Examples:
      hookonce why
      hookonce why 3f9c0a71be
    """
    with plain_errors():
        if as_json:
            print_json(record_named(decision))
        else:
            why(decision, lambda arguments: f"hookonce {arguments}")
