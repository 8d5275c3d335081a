from __future__ import annotations

import click

from hookonce._cli.person import plain_errors
from hookonce._cli.report import json_option, print_json
from hookonce._person.decisions import record_named
from hookonce._person.explaining import why


@click.command()
@click.argument("decision", metavar="[ID]", required=False)
@json_option
def command(decision: str | None, as_json: bool) -> None:
    """Explain a decision: the call, the rule, and the ways on.

    Without an ID, it takes the last refusal in this project.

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
