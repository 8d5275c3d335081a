"""The pages of docs/ that come from the agents' data."""

from __future__ import annotations

from codegen import GENERATED
from codegen.data import UNKNOWN, Data
from codegen.model import Dialect, Tool
from codegen.tables import Table, dialect_tables

HEAD = f"<!-- {GENERATED} -->"
STATUS = {"supported": "", "dormant": " (not working)"}


def markdown_table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [headings, ["---"] * len(headings), *rows])


def _code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _heading(agent: str, data: Data) -> str:
    listing = data.listings[agent]
    return (
        f"## {listing.name}{STATUS[listing.status]}\n\n"
        f"Caller `{agent}`. [Home page]({listing.homepage}), [hook docs]({listing.docs})."
    )


def _dialect_heading(dialect: Dialect) -> str:
    about = "a short form from polyhook's docs" if dialect.short_form else f"evidence: {dialect.evidence}"
    return f"### Dialect `{dialect.id}` ({about}{', ' + dialect.version if dialect.version else ''})"


def _known_agents(data: Data) -> list[str]:
    return [agent for agent in data.agents if agent != UNKNOWN]


def tool_names(data: Data) -> str:
    parts = [
        HEAD,
        "# Tool names",
        "What `event.tool` and the keys of `event.input` are called under each agent. A tool that is not listed\n"
        "comes with its own name and arguments. In an argument's path, `*` is each item of a list.\n"
        "A dialect marked `run` was captured from the real agent, though not with every tool: the rest come from\n"
        "its docs or source.",
    ]
    for agent in _known_agents(data):
        parts.append(_heading(agent, data))
        for dialect in data.agents[agent].dialect:
            if not dialect.relabels:
                parts += [
                    _dialect_heading(dialect),
                    markdown_table(["Native tool", "`tool`", "Renamed arguments"], _tool_rows(dialect)),
                ]
    return "\n\n".join(parts) + "\n"


def _tool_rows(dialect: Dialect) -> list[list[str]]:
    rows = [[f"`{name}`", f"`{tool.tool}`", _renamed(tool)] for name, tools in dialect.tools.items() for tool in tools]
    for form in dialect.mcp:
        server = f"SERVER{form.separator}" if form.separator else ""
        rows.append([f"`{form.prefix}{server}TOOL`", "`mcp`", ""])
    return rows


def _renamed(tool: Tool) -> str:
    return "; ".join(
        f"`{key}` from " + ", ".join(f"`{path}`" if path else "the bare text" for path in paths)
        for key, paths in tool.args.items()
        if paths != [key]
    )


def agents(data: Data) -> str:
    tables = dialect_tables(data)
    planned = ", ".join(listing.name for listing in data.listings.values() if listing.status == "planned")
    parts = [
        HEAD,
        "# Agents",
        "Where each agent keeps its hooks, what its events are called, which answers it honours, and its quirks.\n"
        "`approve` and `native` work everywhere. Any other answer that is not listed takes its\n"
        "[fallback](reference.md#answers). An answer marked † depends on the tool or its result: ask `event.can()`.\n"
        "The evidence for a dialect is a `run` of the real agent, its `source`, or its `docs`.",
        f"Not supported yet: {planned}. Those that start hook commands come as caller `unknown`.",
    ]
    for agent in _known_agents(data):
        file = data.agents[agent]
        places = [f"{scope}: {_code(paths)}" for scope, paths in file.config.model_dump().items() if paths]
        parts += [_heading(agent, data) + f" Config of the {'; of the '.join(places)}."]
        parts += ["\n".join(f"- {quirk}" for quirk in file.quirks)]
        for dialect in file.dialect:
            if not dialect.short_form:
                rows = _event_rows(tables[dialect.id])
                parts += [
                    _dialect_heading(dialect),
                    markdown_table(["Native event", "`event`", "Answers"], rows),
                ]
    return "\n\n".join(parts) + "\n"


def _event_rows(table: Table) -> list[list[str]]:
    return [
        [f"`{name}`", f"`{entry['event']}`", _answers(entry, table)]
        for name, entries in table["events"].items()
        for entry in entries
        if entry["event"] != "unknown"
    ]


def _answers(entry: Table, table: Table) -> str:
    return ", ".join(
        f"`{action}`" + ("†" if "when" in table["templates"][names[-1]] else "")
        for action, names in sorted(entry.get("answers", {}).items())
        if action != "notice"
    )
