from __future__ import annotations

import click

from hookonce._cli import installing
from hookonce._cli.report import json_option
from hookonce._cli.syncing import run_sync
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.first_file import first_file
from hookonce._install.places import found_at, shown
from hookonce._project import SetupError


@click.command()
@installing.agent_option("Set up this agent, even if it is not installed. Repeat it for several.")
@click.option("--user", is_flag=True, help="Guard all your projects, with a file of your own.")
@json_option
def command(agents: tuple[str, ...], user: bool, as_json: bool) -> None:
    """Guard this project.

    This writes hookonce.toml with three ready hooks: guard, secrets and lock. Then it registers the file with the
    agents on this machine, as `hookonce sync` does.

    \b
    Examples:
      hookonce init
      hookonce init --agent claude-code --agent codex --agent cursor
    """
    scope = installing.chosen_scope(user)
    chosen = [agent.id for agent in AGENTS.values() if (agent.id in agents if agents else found_at(agent))]

    def write_file(changes: Changes) -> None:
        if changes.read(scope.file) is not None:
            raise SetupError(f"{shown(scope.file, scope)} exists already. Edit it, then run: hookonce sync{scope.flag}")
        if not chosen:
            raise SetupError(installing.NO_AGENT)
        changes.write(scope.file, first_file(scope, chosen))

    run_sync(scope, [], only_checks=False, upgrades=False, as_json=as_json, first=write_file)
