from __future__ import annotations

import re

import click

from hookonce._cli import installing
from hookonce._cli.report import Failure, json_option
from hookonce._cli.syncing import run_sync
from hookonce._install.changes import Changes
from hookonce._install.places import shown
from hookonce._install.shared_rules import fetch_rules, include_copy
from hookonce._project import SetupError

SHORT_COMMIT = 12


@click.command()
@click.option("--name", metavar="NAME", help="Name the copy so, and not after the repository.")
@click.option("--user", is_flag=True, help="Add them to your own file, for all your projects.")
@json_option
@click.argument("address", metavar="URL[@REV]")
def command(address: str, name: str | None, user: bool, as_json: bool) -> None:
    """Copy the rules of a git repository into this project.

    It takes the rules in that repository's hookonce.toml, or else in its rules/*.toml. It never copies a hook. REV is a
    branch, a tag or a commit. To update the copy, run this again.

    \b
    Examples:
      hookonce add https://example.com/team/rules.git@v2
      hookonce add git@example.com:team/rules.git
    """
    if name is not None and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name):
        raise click.UsageError("--name takes up to 80 small letters, digits, _ and -.")
    scope = installing.chosen_scope(user)
    try:
        copy = fetch_rules(address)
    except SetupError as error:
        raise Failure(error) from None

    def write_copy(changes: Changes) -> list[str]:
        path = include_copy(changes, copy, name or copy.name)
        return [f"{shown(path, scope)} has, from commit {copy.commit[:SHORT_COMMIT]}: {', '.join(copy.rules)}."]

    run_sync(scope, [], only_checks=False, upgrades=False, as_json=as_json, first=write_copy)
