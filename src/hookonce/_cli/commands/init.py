from __future__ import annotations

import json

import click

from hookonce._cli import installing
from hookonce._cli.report import json_option
from hookonce._cli.syncing import run_sync
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.places import found_at, shown
from hookonce._project import SetupError
from hookonce._project.keys import VERSION

FIRST_FILE = """\
# The hooks that coding agents run {where}. After a change, run: hookonce sync{flag}
version = {version}
agents = {agents}

[hooks.guard]  # stops shell commands that destroy work or the machine
packs = ["all"]  # and asks before those that destroy branches, databases, clusters and the like

[hooks.secrets]  # keeps key and .env files from the agent, and masks secrets in output

# A rule takes no code:
#
# [rules.pnpm]
# command = "npm install"
# block = "This project uses pnpm."
#
# A hook of your own is a Python function, or any program:
#
# [hooks.licence]
# call = "hooks/licence.py:handle"
# on = ["tool:before"]
# on_error = "block"
"""


@click.command()
@installing.agent_option("For this agent, found or not. By default, those on this machine.")
@click.option("--user", is_flag=True, help="For all your projects, not for this one.")
@json_option
def command(agents: tuple[str, ...], user: bool, as_json: bool) -> None:
    """Guard this project: write hookonce.toml, and sync.

    The file starts with the ready hooks guard and secrets.

    \b
    Examples:
      hookonce init
      hookonce init --agent claude-code --agent codex --agent cursor
    """
    scope = installing.chosen_scope(user)
    chosen = [agent.id for agent in AGENTS.values() if (agent.id in agents if agents else found_at(agent))]

    def write_file(changes: Changes) -> None:
        flag = scope.flag
        if changes.read(scope.file) is not None:
            raise SetupError(f"{shown(scope.file, scope)} exists already. Edit it, then run: hookonce sync{flag}")
        if not chosen:
            raise SetupError(installing.NO_AGENT)
        where = "in all your projects" if user else "in this project"
        changes.write(
            scope.file, FIRST_FILE.format(where=where, flag=flag, version=VERSION, agents=json.dumps(chosen)).encode()
        )

    run_sync(scope, [], only_checks=False, upgrades=False, as_json=as_json, first=write_file)
