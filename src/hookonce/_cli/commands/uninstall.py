from __future__ import annotations

import re

import click

from hookonce._cli import installing
from hookonce._cli.report import print_json, print_line
from hookonce._dispatch.commands import is_python
from hookonce._generated.catalog import AGENTS
from hookonce._install import plan
from hookonce._install.changes import Changes
from hookonce._install.names import NAME, name_of, ready_hook_name, stored_command
from hookonce._install.tables import command_table
from hookonce.hooks._catalog import READY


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
    """Remove a hook from hookonce.toml.

    Name it as you did for `install`, or as `hookonce list` shows it. With --agent or --on, it is removed only there.
    --tool, --timeout and --on-error are accepted, and ignored.

    \b
    Examples:
      hookonce uninstall -- guard.py
      hookonce uninstall --user guard
      hookonce uninstall --agent codex guard.py-1a2b3c
    """
    scope, ready = installing.chosen_scope(user), installing.ready_name(words)
    may_be_a_name = len(words) == 1 and (ready or words[0] not in READY)
    names = [*(words if may_be_a_name else []), name_of(words, scope)]
    names += [ready_hook_name(ready)] if ready else []
    chosen = [agent for agent in AGENTS.values() if agent.id in agents or not agents]
    try:
        table = None if ready else command_table(stored_command(words, scope), scope, is_python(words[0]))
    except ValueError:
        table = None

    def remove(changes: Changes) -> plan.Report:
        return plan.uninstall(names, table, installing.chosen_events(events), chosen, changes)

    report, changes = installing.carry_out(scope, remove, dry_run)
    if as_json:
        is_named = len(words) == 1 and re.fullmatch(NAME, words[0])
        print_json(installing.json_report(words[0] if is_named else names[-1], report.outcomes, changes, dry_run))
    elif report.outcomes:
        for note in report.notes:
            print_line(note, "yellow")
        installing.print_outcomes(report.outcomes, changes, dry_run)
    else:
        where = "for the user" if user else f"in {scope.root}"
        print_line(f"Nothing to remove: that hook is not installed {where}. `hookonce list` shows what is.")
