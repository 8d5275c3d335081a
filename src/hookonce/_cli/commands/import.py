from __future__ import annotations

import sys

import click

from hookonce._cli import installing
from hookonce._cli.report import json_option, print_json, print_line
from hookonce._cli.syncing import run_sync
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.importing import Import
from hookonce._install.places import Scope, shown
from hookonce._install.plan import Report
from hookonce._project import SetupError


@click.command()
@click.option("--plugin", metavar="NAME", help="Import a Claude Code plugin's hooks. Give its name or its folder.")
@installing.agent_option("Also run them under this agent.")
@click.option("--user", is_flag=True, help="Import the hooks that you have for all your projects.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and change nothing.")
@json_option
def command(plugin: str | None, agents: tuple[str, ...], user: bool, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Move the hooks that you have for one agent into hookonce.toml.

    They then run under all of the file's agents, with no change to their code. You see the plan before anything is
    moved. A hook that cannot move stays where it is.

    \b
    Examples:
      hookonce import
      hookonce import --agent codex --agent gemini-cli --yes
      hookonce import --plugin my-plugin
    """
    if as_json and not (yes or dry_run):
        raise click.UsageError("--json cannot ask, so it needs --yes or --dry-run.")
    scope, made = installing.chosen_scope(user), list[Import]()

    def plan(changes: Changes) -> Report:
        made.append(Import(changes, plugin, agents))
        return Report([])

    def write_tables(changes: Changes) -> None:
        plan(changes)
        if _summary(made[-1], scope) != summary:
            raise SetupError("The settings have changed since the plan was shown. Try again.")

    installing.carry_out(scope, plan, dry_run=True)
    summary = _summary(made[0], scope)
    if not as_json:
        _print_plan(made[0], scope)
    if dry_run or not made[0].moved:
        return print_json({**summary, "dryRun": dry_run}) if as_json else print_line("No file was changed.")
    if not (yes or click.confirm("Move them?")):
        print_line("No file was changed.")
        sys.exit(1)
    run_sync(
        scope,
        [],
        only_checks=False,
        upgrades=False,
        as_json=as_json,
        first=write_tables,
        last=lambda changes: made[-1].remove_entries(changes),
        more_json=summary,
    )


def _summary(planned: Import, scope: Scope) -> dict[str, object]:
    hooks = [
        {
            "agent": hook.agent.id,
            "file": shown(hook.slot.file, scope),
            "event": hook.slot.event,
            "command": hook.slot.command,
            **({"leftBecause": hook.why_left} if hook.why_left else {"name": hook.name}),
        }
        for hook in planned.found
    ]
    return {"hooks": hooks, "remarks": planned.notes}


def _print_plan(planned: Import, scope: Scope) -> None:
    left = [hook for hook in planned.found if hook.why_left]
    for title, hooks in ((f"To move into {shown(scope.file, scope)}:", planned.moved), ("To leave in place:", left)):
        if hooks:
            print_line(title, "bold")
        for hook in hooks:
            slot = hook.slot
            where = f"{shown(slot.file, scope)}, {slot.event}{f' {slot.matcher}' if slot.matcher else ''}"
            print_line(f"  {where}: {hook.why_left}" if hook.why_left else f"  {hook.name} ({where})")
            if slot.command:
                print_line("    " + " ".join([slot.command, *map(str, hook.table.get("program", [])[1:])]), "dim")
    if planned.moved:
        print_line(f"They will run under {', '.join(AGENTS[agent].name for agent in planned.agents)}.")
    elif not left:
        print_line(f"The agents' settings have no hook to move.{' For your own, pass --user.' * scope.is_project}")
    for note in planned.notes:
        print_line(note, "yellow")
