from __future__ import annotations

import click

from hookonce._cli.report import Failure, plain
from hookonce._generated.catalog import AGENTS
from hookonce._launch import LAUNCHERS, program_of
from hookonce._launch.hooks import hooks_of_launch
from hookonce._launch.process import LaunchError, Start, become
from hookonce._project import Hook


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("agent_id", metavar="AGENT", type=click.Choice(list(LAUNCHERS)))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(agent_id: str, arguments: tuple[str, ...]) -> None:
    """Start Aider or Continue with your hooks.

    AGENT is aider or continue. Neither has working hooks, so plain `aider` and `cn` are not guarded. All ARGUMENTS go
    to the agent. Your own hooks apply, and those of the project that you are in.

    \b
    Examples:
      hookonce sync --agent aider
      hookonce launch aider --model sonnet src/app.py
      hookonce launch continue -p 'Fix the tests'
    """
    launcher, name = LAUNCHERS[agent_id], AGENTS[agent_id].name
    try:
        program = program_of(agent_id)
        hooks, dispatcher = hooks_of_launch(AGENTS[agent_id])
        if not any(hooks.values()):
            _say(f"no hooks apply here, so {name} runs UNGUARDED. Run: hookonce sync --agent {agent_id}")
            become(Start([program, *arguments]))
        start = launcher.prepare(program, dispatcher, list(arguments))
        for path, listed in hooks.items():
            for hook in listed:
                _say(f"{_described(hook)}, from {path}")
        _say(launcher.UNGUARDED)
        become(start)
    except LaunchError as error:
        raise Failure(error) from None


def _described(hook: Hook) -> str:
    tools = f" for {', '.join(hook.tools)}" if hook.tools else ""
    return f"{hook.name} applies at {', '.join(hook.events)}{tools} (on error: {hook.on_error})"


def _say(line: str) -> None:
    """On stderr, because stdout is the agent's."""
    click.echo(f"hookonce: {plain(line)}", err=True)
