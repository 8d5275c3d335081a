from __future__ import annotations

import shlex
import sys
from typing import Any

import click

from hookonce._cli.report import json_option, print_error, print_json, print_line, print_table
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.hook import Installed
from hookonce._install.places import scopes
from hookonce._install.survey import Survey


@click.command()
@click.option(
    "--agent", "agents", multiple=True, metavar="ID", type=click.Choice(list(AGENTS)), help="Only this agent."
)
@click.option("--user", is_flag=True, help="Only the user's hooks, not this project's.")
@json_option
def command(agents: tuple[str, ...], user: bool, as_json: bool) -> None:
    """Show the hooks that hookonce has installed, in this project and for the user.

    \b
    Examples:
      hookonce list
      hookonce list --agent codex --json
    """
    chosen = [agent for agent in AGENTS.values() if agent.id in agents or not agents]
    survey = Survey(map(Changes, scopes()[-1:] if user else scopes()), chosen)
    hooks, errors = list(map(_described, survey.hooks)), [str(error) for _, error in survey.errors]
    if as_json:
        print_json({"hooks": hooks, "errors": errors})
    elif hooks:
        print_table(["Name", "Scope", "Agent", "Events", "Tools", "On error", "Command"], map(_row, hooks))
    else:
        print_line("No hooks are installed. Try: hookonce install guard")
    for error in errors:
        print_error(f"Cannot read {error}")
    sys.exit(1 if errors else 0)


def _described(hook: Installed) -> dict[str, Any]:
    return {
        "name": hook.name,
        "scope": hook.scope.name,
        "agent": hook.agent.id,
        "file": str(hook.file),
        "events": hook.common_events(),
        "nativeEvents": hook.events,
        "nativeTools": hook.settings.get("tools", []),
        **{key: hook.settings.get(key) for key in ("command", "timeout", "onError")},
    }


def _row(hook: dict[str, Any]) -> list[str]:
    tools = hook["nativeTools"] if isinstance(hook["nativeTools"], list) else []
    return [
        *(hook[key] for key in ("name", "scope", "agent")),
        " ".join(hook["events"]),
        " ".join(map(str, tools)) or "all",
        str(hook["onError"] or "?"),
        shlex.join(hook["command"]) if hook["command"] else "(its script is missing)",
    ]
