"""From common events and tools to one agent's own, by its dialect's table."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hookonce._core.dialect import TOOL_EVENTS, load_dialect
from hookonce._generated.catalog import TOOLS, Agent, Entry

Table = dict[str, Any]
DONE_BY_A_PATCH = ("write_file", "edit_file", "delete_file", "move_file")


@dataclass(frozen=True)
class Selection:
    events: dict[str, str]
    """Each native event, and the common one."""
    tools: list[str]
    """Native names, with `*` for any text. None at all means every tool."""
    missing_tools: list[str]
    """Those of the hook's that the agent does not have."""


@functools.cache
def table_of(dialect: str) -> Table:
    return load_dialect(dialect)


def common_events(agent: Agent, native: str) -> list[str]:
    variants = table_of(agent.dialect)["events"].get(native, [])
    return [variant["event"] for variant in variants if variant["event"] != "unknown"]


def native_events(agent: Agent, events: Sequence[str]) -> dict[str, str]:
    names = [name for name in table_of(agent.dialect)["events"] if name not in agent.config.skipped_events]
    return {name: event for name in names for event in common_events(agent, name) if event in events}


def answers_at(agent: Agent, native: str, event: str) -> set[str]:
    table = table_of(agent.dialect)
    own = [variant.get("answers", {}) for variant in table["events"][native] if variant["event"] == event]
    return {action for answers in own for action, templates in {**table["answers"], **answers}.items() if templates}


def select(agent: Agent, wanted_events: Sequence[str], wanted_tools: Sequence[str]) -> Selection:
    by_tool = {tool: _native_tools(agent, tool) for tool in wanted_tools}
    tools = list(dict.fromkeys(name for names in by_tool.values() for name in names))
    events = {
        native: event
        for native, event in native_events(agent, wanted_events).items()
        if event not in TOOL_EVENTS or not wanted_tools or _fires_for(agent, native, tools)
    }
    # A bridge matches prefixes only. Starting the hook for nothing is better than missing a call.
    is_unfiltered = "*" in tools or (agent.bridge is not None and any("*" in name[:-1] for name in tools))
    return Selection(events, [] if is_unfiltered else tools, [tool for tool, names in by_tool.items() if not names])


def matcher(entry: Entry, tools: list[str]) -> str:
    if entry.matcher == "names" and all(re.fullmatch(r"\w+", name) for name in tools):
        return "|".join(tools)
    patterns = [re.sub(r"[\\.^$+?()\[\]{}|]", r"\\\g<0>", name).replace("*", ".*") for name in tools]
    return f"{entry.matcher_prefix}^({'|'.join(patterns)})$"


def _native_tools(agent: Agent, tool: str) -> list[str]:
    table = table_of(agent.dialect)
    if tool not in TOOLS:
        return [tool]
    names = [name for name, variants in table["tools"].items() if any(_does(each, tool) for each in variants)]
    if tool == "mcp":
        forms = [f"{form['prefix']}*" if form["prefix"] else f"*{form['separator']}*" for form in table["mcp"]]
        names += forms or ["*"]
    return [*names, *agent.config.also_match.get(tool, [])]


def _does(variant: Table, tool: str) -> bool:
    return bool(
        variant.get("tool") == tool
        or (tool == "mcp" and "wraps" in variant)
        or (tool == "bash" and "command" in variant["args"])
        or (tool in DONE_BY_A_PATCH and "patch" in variant["args"])
    )


def _fires_for(agent: Agent, native: str, tools: list[str]) -> bool:
    """Where an agent has an event for each tool, the choice of events is the filter."""
    implied = [variant.get("call", {}).get("tool") for variant in table_of(agent.dialect)["events"][native]]
    known = table_of(agent.dialect)["tools"]
    if None not in implied:
        return any(tool in tools for tool in implied)
    return any(tool not in known for tool in tools) if agent.config.entry.matcher == "none" else tools != []
