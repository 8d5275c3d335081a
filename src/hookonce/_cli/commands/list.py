from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator
from typing import Any

import click

from hookonce._cli.report import json_option, print_error, print_json, print_line, print_table
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.installed import Installed
from hookonce._install.managed import organisations_hooks
from hookonce._install.places import scopes
from hookonce._install.survey import Survey


@click.command()
@click.option(
    "--agent", "agents", multiple=True, metavar="ID", type=click.Choice(list(AGENTS)), help="Only this agent."
)
@click.option("--user", is_flag=True, help="Only the user's hooks, not this project's.")
@json_option
def command(agents: tuple[str, ...], user: bool, as_json: bool) -> None:
    """List the hooks and rules that apply here.

    They come from this project's hookonce.toml, from your own, and from your organisation's.

    \b
    Examples:
      hookonce list
      hookonce list --agent codex --json
    """
    chosen = [agent for agent in AGENTS.values() if agent.id in agents or not agents]
    survey = Survey(map(Changes, scopes()[-1:] if user else scopes()), chosen)
    hooks = [_described(each) for each in survey.hooks if each.hook is None or each.hook.book is None]
    rules, errors = list(_rules(survey)), [str(error) for _, error in survey.errors]
    if as_json:
        print_json({"hooks": hooks, "rules": rules, "errors": errors})
    else:
        if hooks:
            print_table(["Name", "Scope", "Agents", "Events", "Tools", "On error", "Runs"], _rows(survey))
        if rules:
            print_table(["Rule", "Scope", "Answer", "Text"], (list(rule.values())[:4] for rule in rules))
        if managed := organisations_hooks():
            print_line(managed)
        elif not (hooks or rules or errors):
            print_line("There are no hooks. Try: hookonce init")
    for error in errors:
        print_error(f"Error: {error}")
    sys.exit(1 if errors else 0)


def _described(hook: Installed) -> dict[str, Any]:
    return {
        "name": hook.name,
        "id": hook.hook.name if hook.hook else None,
        "scope": hook.scope.name,
        "agent": hook.agent.id,
        "file": str(hook.file),
        "events": hook.common_events(),
        "nativeEvents": hook.events,
        "nativeTools": hook.settings.get("tools", []),
        **{key: hook.settings.get(key) for key in ("command", "timeout", "onError")},
    }


def _rules(survey: Survey) -> Iterator[dict[str, str]]:
    for scope, file in survey.files.items():
        for hook in file.all_hooks:
            place = "local" if hook in file.local_hooks else scope.name
            agents = {each.agent.id for each in survey.hooks if each.hook is hook}
            for rule in (rule for rule in hook.rules if agents & set(rule.get("agents", agents))):
                yield {
                    "name": rule["name"],
                    "scope": place,
                    "answer": rule["action"],
                    "text": rule["says"],
                    "file": rule["file"],
                }


def _rows(survey: Survey) -> Iterator[list[str]]:
    """One for each table, in the order in which they run."""
    for scope, file in survey.files.items():
        for hook in (hook for hook in file.all_hooks if hook.book is None):
            if not any(each.hook is hook for each in survey.hooks):
                continue
            place = "local" if hook in file.local_hooks else scope.name
            runs = f"ready hook {hook.use}" if hook.use else hook.call or hook.shell or shlex.join(hook.program or [])
            agents, tools = " ".join(hook.agents or ["all"]), " ".join(hook.tools or ["all"])
            yield [hook.name, place, agents, " ".join(hook.events), tools, hook.on_error, runs]
    for first in (hook for hook in survey.hooks if hook.hook is None):
        tools, command = " ".join(first.settings.get("tools") or ["all"]), first.settings.get("command")
        runs = shlex.join(command) if command else "(its script is missing)"
        yield [
            first.name,
            first.scope.name,
            first.agent.id,
            " ".join(first.common_events()),
            tools,
            first.settings.get("onError", "?"),
            runs,
        ]
