from __future__ import annotations

from typing import Any

import click

from hookonce._cli.report import json_option, print_json, print_line, print_table
from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of

# Each column's heading, and the answer and event that it stands for.
COLUMNS = {
    "block": ("block", "tool:before"),
    "modify": ("modify", "tool:before"),
    "ask": ("ask", "tool:before"),
    "context": ("context", None),
    "replace": ("replace_output", "tool:after"),
    "go on": ("keep_working", "turn:stop"),
}
LEGEND = """
* is on this machine. replace is replace_output, go on is keep_working, and some is not for every call.
Where an agent cannot modify or ask, the call is blocked instead. For each event: hookonce agents ID"""


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...", type=click.Choice(list(AGENTS)))
@json_option
def command(ids: tuple[str, ...], as_json: bool) -> None:
    """Show what a hook can do under each agent.

    With an ID, it shows that agent's events and quirks.

    \b
    Examples:
      hookonce agents
      hookonce agents codex
    """
    agents = [support_of(AGENTS[agent]) for agent in ids or AGENTS]
    if as_json:
        print_json({"agents": agents})
    elif ids:
        for agent in agents:
            _print_one(agent)
    else:
        print_table(["Agent", "Through", "Known by", *COLUMNS], map(_row, agents))
        print_line(LEGEND)


def _row(agent: dict[str, Any]) -> list[str]:
    def cell(action: str, at: str | None) -> str:
        heard = [each for event, each in agent["events"].items() if at in (None, event) and action in each["answers"]]
        return "-" if not heard else "some" if all(action in each["onlyForSomeCalls"] for each in heard) else "yes"

    cells = [cell(*column) for column in COLUMNS.values()]
    return [agent["agent"] + "*" * agent["found"], agent["through"], agent["evidence"], *cells]


def _print_one(agent: dict[str, Any]) -> None:
    basis = " ".join(filter(None, [agent["evidence"], agent["version"]]))
    print_line(f"{agent['name']}: through {agent['through']}, for {' or '.join(agent['scopes'])} ({basis})", "bold")
    rows = [[event, ", ".join(each["native"]), _answers(each)] for event, each in agent["events"].items()]
    print_table(["Event", "Native", "Answers"], rows)
    for quirk in agent["quirks"]:
        print_line(f"- {quirk}")


def _answers(support: dict[str, list[str]]) -> str:
    return ", ".join(action + " (some)" * (action in support["onlyForSomeCalls"]) for action in support["answers"])
