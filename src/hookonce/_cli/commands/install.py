from __future__ import annotations

import shlex

import click

from hookonce._cli import installing
from hookonce._cli.report import Failure, print_json, print_line
from hookonce._dispatch.commands import is_python
from hookonce._generated.catalog import AGENTS
from hookonce._install import plan
from hookonce._install.caveats import refuse_native_tools
from hookonce._install.names import name_of, ready_hook_name, stored_command
from hookonce._install.places import found_at
from hookonce._install.tables import bundled_ready_hook, command_table, ready_table, tool_in_the_file, with_settings
from hookonce._project import SetupError
from hookonce._project.keys import usual_settings
from hookonce.hooks._catalog import READY

READY_HOOKS = "\b\nReady hooks:\n" + "\n".join(f"  {name:8} {hook.summary}" for name, hook in READY.items())


@click.command(cls=installing.HookCommand, epilog=READY_HOOKS)
@installing.hook_options
def command(
    agents: tuple[str, ...],
    events: tuple[str, ...],
    tools: tuple[str, ...],
    user: bool,
    timeout: int | None,
    on_error: str | None,
    dry_run: bool,
    as_json: bool,
    words: tuple[str, ...],
) -> None:
    """Add a script, a program or a ready hook to hookonce.toml.

    The hook is for the agents in the file, and for those on this machine. To change its settings, install it again.
    Some agents ask you to trust a new hook. This command tells you how, and leaves that to you.

    \b
    Examples:
      hookonce install -- guard.py
      hookonce install --on tool:before --tool bash --on-error block -- guard.py
      hookonce install --user --agent codex --agent claude-code -- node ~/hooks/log.mjs
      hookonce install -- hookonce run --as claude-code -- ./old-hook.sh
      hookonce install guard
    """
    scope, ready = installing.chosen_scope(user), installing.ready_name(words)
    if not words[0].strip():
        raise click.UsageError("COMMAND is empty.")
    try:
        refuse_native_tools(list(tools))
        table = (
            ready_table(ready, words[1:])
            if ready
            else command_table(stored_command(words, scope), scope, is_python(words[0]))
        )
    except (SetupError, ValueError) as error:
        raise click.UsageError(str(error)) from None
    usual = usual_settings(table.get("use") or bundled_ready_hook(table, scope))
    name = ready_hook_name(table["use"]) if "use" in table else name_of(words, scope)
    own_tools = list(dict.fromkeys(map(tool_in_the_file, tools or usual.tools)))
    own_events = installing.chosen_events(events or usual.events)
    table = with_settings(
        table, own_events, own_tools, timeout or table.get("timeout", usual.timeout), on_error or usual.on_error
    )
    chosen = [agent for agent in AGENTS.values() if (agent.id in agents if agents else found_at(agent))]
    if not chosen and not scope.file.exists():
        raise Failure(installing.NO_AGENT)
    report, changes = installing.carry_out(
        scope, lambda changes: plan.install(name, table, chosen, bool(agents), changes), dry_run
    )
    if as_json:
        whole = installing.json_report(name, report.outcomes, changes, dry_run)
        print_json({**whole, "command": report.command, "notes": report.notes})
    else:
        shown_command = shlex.join(words if ready else report.command or [])
        print_line(f"{shown_command}, {f'in {scope.file}' if scope.is_project else 'in all your projects'}", "bold")
        for note in report.notes:
            print_line(f"  {note}", "yellow")
        installing.print_outcomes(report.outcomes, changes, dry_run)
    if all(outcome.status in ("skipped", "removed") for outcome in report.outcomes):
        raise Failure("The hook was installed for no agent.")
