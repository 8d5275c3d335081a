from __future__ import annotations

import click

from hookonce._cli import installing
from hookonce._cli.report import json_option
from hookonce._cli.syncing import run_sync


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if anything does not agree.")
@click.option("--upgrade", is_flag=True, help="Also replace a sound runtime with this hookonce's.")
@click.option("--user", is_flag=True, help="Your own file, not this project's.")
@installing.agent_option("First add this agent to the file.")
@json_option
def command(check: bool, upgrade: bool, user: bool, agents: tuple[str, ...], as_json: bool) -> None:
    """Make the agents' settings agree with hookonce.toml.

    It writes one entry for each agent and event, and .hookonce/. It needs no agent. Hooks that an earlier hookonce
    installed are moved into the file.

    \b
    Examples:
      hookonce sync
      hookonce sync --check
      hookonce sync --user --agent hermes
    """
    if check and (agents or upgrade):
        raise click.UsageError("--check changes nothing, so it does not go with --agent or --upgrade.")
    run_sync(installing.chosen_scope(user), agents, only_checks=check, upgrades=upgrade, as_json=as_json)
