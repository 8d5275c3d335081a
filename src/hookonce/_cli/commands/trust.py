from __future__ import annotations

import os

import click

from hookonce._cli.report import Failure, print_line
from hookonce._generated.catalog import AGENTS
from hookonce._install.places import Scope, found_at, project_scope
from hookonce._install.remarks import carrying_steps
from hookonce._project import FILE_NAME, SetupError, load_hooks
from hookonce._state.trust import set_trust


@click.command()
@click.option("--revoke", is_flag=True, help="Take it back.")
def command(revoke: bool) -> None:
    """Let this project's own hooks run through your personal entries.

    Some agents load no hooks from a project, or none when they start in a subfolder. There, the entry from `hookonce
    sync --user` runs the project's file. Until you trust the project, it runs only guard, secrets, lock and the rules
    that block or ask, since those run none of the project's code.

    \b
    Examples:
      hookonce trust
      hookonce trust --revoke
    """
    scope = project_scope()
    if not revoke and not os.path.exists(scope.file):
        raise Failure(f"There is no {FILE_NAME} in {scope.root}.")
    try:
        set_trust(str(scope.root), not revoke)
    except OSError as error:
        raise Failure(f"Cannot write {error.filename}: {error.strerror}.") from None
    if revoke:
        print_line(f"{scope.root} is not trusted.")
    else:
        print_line(f"{scope.root} is trusted: its hooks may run any code, now and after they change.")
        _print_steps(scope)


def _print_steps(scope: Scope) -> None:
    try:
        file = load_hooks(str(scope.root), is_users=False)
    except SetupError as error:
        return print_line(str(error), "yellow")
    for agent in (AGENTS[name] for name in (file.agents if file else [])):
        if found_at(agent) and (steps := carrying_steps(agent, scope)):
            print_line(f"{agent.name} has no entry of yours yet. {steps}")
