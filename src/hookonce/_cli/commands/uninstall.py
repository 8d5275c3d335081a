from __future__ import annotations

import re

import click

from hookonce._cli import installing
from hookonce._cli.report import print_json, print_line
from hookonce._generated.catalog import AGENTS
from hookonce._install import plan
from hookonce._install.changes import Changes
from hookonce._install.hook import NAME, READY_PACKAGE, name_of


@click.command(cls=installing.HookCommand)
@installing.hook_options
def command(
    agents: tuple[str, ...],
    events: tuple[str, ...],
    user: bool,
    dry_run: bool,
    as_json: bool,
    words: tuple[str, ...],
    **settings: object,
) -> None:
    """Remove a hook, and leave the files as they were before it.

    It takes the arguments of `install`, or a name that `hookonce list` shows. --agent and --on narrow what is
    removed. --tool, --timeout and --on-error make no difference.

    \b
    Examples:
      hookonce uninstall -- guard.py
      hookonce uninstall --user guard
      hookonce uninstall --agent codex guard.py-1a2b3c
    """
    scope, ready = installing.chosen_scope(user), installing.ready_name(words)
    names = [name_of(words, scope), *([name_of([READY_PACKAGE + ready], scope)] if ready else [])]
    names += [words[0]] if len(words) == 1 and re.fullmatch(NAME, words[0]) else []
    chosen = [agent for agent in AGENTS.values() if agent.id in agents or not agents]

    def remove(changes: Changes) -> list[plan.Outcome]:
        wanted = installing.chosen_events(events)
        return [outcome for name in names for outcome in plan.uninstall(name, wanted, chosen, changes)]

    outcomes, changes = installing.carry_out(scope, remove, dry_run)
    if as_json:
        print_json(installing.json_report(names[-1], outcomes, changes, dry_run))
    elif outcomes:
        installing.print_outcomes(outcomes, changes, dry_run)
    else:
        where = "for the user" if user else f"in {scope.root}"
        print_line(f"Nothing to remove: that hook is not installed {where}. `hookonce list` shows what is.")
