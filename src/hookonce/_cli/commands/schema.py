from __future__ import annotations

import click

from hookonce._cli.report import print_json
from hookonce._project.schema import file_schema


@click.command()
def command() -> None:
    """Print the JSON Schema of hookonce.toml, for an editor.

    \b
    Examples:
      hookonce schema > hookonce.schema.json
    """
    print_json(file_schema())
