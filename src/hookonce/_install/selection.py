"""From common events and tools to one agent's own, by its dialect's table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from hookonce._core.dialect import TOOL_EVENTS, load_dialect
from hookonce._dispatch.call import ENTRY_SECONDS
from hookonce._dispatch.selection import tools_that_do
from hookonce._generated.catalog import Agent
from hookonce._project.keys import NATIVE


@dataclass(frozen=True)
class Selection:
    events: dict[str, str]
    """Each native event, and the common one."""
    tools: list[str]
    """Native names, with `*` for any text. None at all means every tool."""
    missing_tools: list[str]
    """Those of the hook's that the agent does not have."""


def common_events(agent: Agent, native: str) -> list[str]:
    variants = load_dialect(agent.dialect)["events"].get(native, [])
    return [variant["event"] for variant in variants if variant["event"] != "unknown"]


def native_events(agent: Agent, events: Sequence[str]) -> dict[str, str]:
    names = [name for name in load_dialect(agent.dialect)["events"] if name not in agent.config.skipped_events]
    return {name: event for name in names for event in common_events(agent, name) if event in events}


def answers_at(agent: Agent, native: str, event: str) -> set[str]:
    table = load_dialect(agent.dialect)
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
    # As the first release stored them, where a bridge matched prefixes only.
    is_unfiltered = "*" in tools or (agent.bridge is not None and any("*" in name[:-1] for name in tools))
    return Selection(events, [] if is_unfiltered else tools, [tool for tool, names in by_tool.items() if not names])


def seconds_at(agent: Agent, native: str) -> int:
    """How long the agent waits for the dispatcher, which applies each hook's own timeout within that."""
    limits = agent.config.entry.longest_wait
    return limits.get(native, limits.get("*", ENTRY_SECONDS))


def _native_tools(agent: Agent, tool: str) -> list[str]:
    table, kind = load_dialect(agent.dialect), tool.partition(":")[0]
    if tool.startswith(NATIVE):
        return [tool.removeprefix(NATIVE)]
    forms = [f"{form['prefix']}*" if form["prefix"] else f"*{form['separator']}*" for form in table["mcp"]]
    return tools_that_do(kind, table) + ((forms or ["*"]) if kind == "mcp" else [])


def _fires_for(agent: Agent, native: str, tools: list[str]) -> bool:
    """Where an agent has an event for each tool, one that names no tool is for those that it does not know."""
    table = load_dialect(agent.dialect)
    implied = {
        name: [variant.get("call", {}).get("tool") for variant in table["events"][name]]
        for name in native_events(agent, ["tool:before", "tool:after"])
    }
    if None not in implied.get(native, [None]):
        return any(tool in tools for tool in implied[native])
    has_own_events = any(None not in each for each in implied.values())
    return any(tool not in table["tools"] for tool in tools) if has_own_events else tools != []
