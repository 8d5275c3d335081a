from __future__ import annotations

import os
from pathlib import Path

import click

from hookonce._cli import installing
from hookonce._cli.report import json_option
from hookonce._cli.syncing import run_sync
from hookonce._install.managed import provide_file
from hookonce._install.places import ManagedScope
from hookonce._state import MANAGED_FOLDERS, SYSTEM


@click.command()
@click.option("--check", is_flag=True, help="Change nothing. Exit with 1 if a sync is needed.")
@click.option("--upgrade", is_flag=True, help="Also update .hookonce/ to this version of hookonce.")
@click.option("--user", is_flag=True, help="Sync your own file, which is for all your projects.")
@click.option(
    "--managed",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="ROOT",
    help="Write an organisation's file and the agents' managed settings under this folder.",
)
@click.option(
    "--system", type=click.Choice(list(MANAGED_FOLDERS)), help="With --managed: write the files for this system."
)
@installing.agent_option("First add this agent to the file.")
@json_option
def command(
    check: bool,
    upgrade: bool,
    user: bool,
    managed: Path | None,
    system: str | None,
    agents: tuple[str, ...],
    as_json: bool,
) -> None:
    """Register hookonce.toml with your agents. Run it after each edit.

    It updates the agents' settings and the folder .hookonce/. The agents need not be installed. Hooks that an earlier
    hookonce installed are moved into the file.

    \b
    Examples:
      hookonce sync
      hookonce sync --check
      hookonce sync --user --agent hermes
      hookonce sync --managed build/ --system macos
    """
    if check and (agents or upgrade):
        raise click.UsageError("--check changes nothing, so it does not go with --agent or --upgrade.")
    if managed is None:
        if system:
            raise click.UsageError("--system goes with --managed.")
        return run_sync(installing.chosen_scope(user), agents, only_checks=check, upgrades=upgrade, as_json=as_json)
    if user:
        raise click.UsageError("--managed and --user are two scopes. Choose one.")
    scope = ManagedScope("managed", managed, system or SYSTEM)
    usual = os.umask(0o022)  # An agent skips managed settings that its user cannot read.
    try:
        run_sync(
            scope,
            agents,
            only_checks=check,
            upgrades=upgrade,
            as_json=as_json,
            first=lambda changes: provide_file(changes, agents),
        )
    finally:
        os.umask(usual)
