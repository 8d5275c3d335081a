from __future__ import annotations

import shlex

import click

from hookonce._cli import installing
from hookonce._cli.report import print_json, print_line
from hookonce._generated.catalog import AGENTS
from hookonce._install import plan
from hookonce._install.caveats import hook_caveats, refuse_native_tools
from hookonce._install.hook import (
    MAIN_EVENTS,
    USUAL_TIMEOUT,
    Hook,
    name_of,
    ready_command,
    stored_command,
    with_policy,
)
from hookonce._install.places import found_at
from hookonce._project import SetupError
from hookonce.hooks._catalog import READY, ReadyHook, check_options

ANY_COMMAND = ReadyHook("", tuple(MAIN_EVENTS), timeout=USUAL_TIMEOUT)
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
    """Register a command, or a ready hook, with every agent on this machine.

    Installing the same hook again replaces its settings. Trusting it, where an agent asks for that, is left to you.

    \b
    Examples:
      hookonce install -- guard.py
      hookonce install --on tool:before --tool bash --on-error block -- guard.py
      hookonce install --user --agent codex --agent claude-code -- node ~/hooks/log.mjs
      hookonce install -- hookonce run --as claude-code -- ./old-hook.sh
      hookonce install guard
    """
    scope, ready = installing.chosen_scope(user), installing.ready_name(words)
    usual = READY[ready] if ready else ANY_COMMAND
    if not words[0].strip():
        raise click.UsageError("COMMAND is empty.")
    try:
        refuse_native_tools(list(tools))
        if ready:
            check_options(ready, words[1:])
            words = tuple(ready_command(ready, words[1:]))
    except (SetupError, ValueError) as error:
        raise click.UsageError(str(error)) from None
    hook = Hook(
        name_of(words, scope),
        with_policy(stored_command(words, scope), on_error or usual.on_error),
        installing.chosen_events(events or usual.events),
        list(dict.fromkeys(tools or usual.tools)),
        timeout or usual.timeout,
        on_error or usual.on_error,
    )
    chosen = [agent for agent in AGENTS.values() if (agent.id in agents if agents else found_at(agent))]
    if not chosen:
        raise click.ClickException(f"No agent was found on this machine. Name one with --agent: {', '.join(AGENTS)}.")
    notes = list(hook_caveats(hook, scope))
    outcomes, changes = installing.carry_out(scope, lambda changes: plan.install(hook, chosen, changes), dry_run)
    if as_json:
        print_json(
            {**installing.json_report(hook.name, outcomes, changes, dry_run), "command": hook.command, "notes": notes}
        )
    else:
        print_line(
            f"{shlex.join(hook.command)}, {f'in {scope.root}' if scope.is_project else 'in all your projects'}", "bold"
        )
        for note in notes:
            print_line(f"  {note}", "yellow")
        installing.print_outcomes(outcomes, changes, dry_run)
    if all(outcome.status in ("skipped", "removed") for outcome in outcomes):
        raise click.ClickException("The hook was installed for no agent.")
