"""The pages of docs/ that come from the agents' data."""

from __future__ import annotations

from codegen import GENERATED
from codegen.claims import Claim, claims_of
from codegen.data import EVENTS_OF_ACTION, STOPS, UNKNOWN, Data
from codegen.model import AgentFile, Dialect, Tool
from codegen.tables import Table, dialect_tables

HEAD = f"<!-- {GENERATED} -->"
ANSWERS = ["block", "modify", "ask", "skip_prompt", "context", "replace_output", "keep_working", "halt"]
LEGEND = [
    ["run", "The [live suite](../live-suite.md) saw its effect under the real agent, at the version shown."],
    ["untested", "The agent runs and `event.can()` says yes, but the live suite has not seen this answer's effect."],
    ["wine", "A block had its effect under the agent's Windows build, [run under Wine](../windows.md)."],
    ["source, docs", "The agent was not run. This comes from its source, or its documentation."],
    ["†", "Only for some tools or results: ask `event.can()`."],
    ["→ block", "The agent cannot, so the answer becomes a block."],
    ["no", "The agent cannot, so the answer takes its [fallback](../reference.md#answers)."],
]


def markdown_table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [headings, ["---"] * len(headings), *rows])


def _code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _heading(agent: str, data: Data) -> str:
    listing = data.listings[agent]
    return f"## {listing.name}\n\nCaller `{agent}`. [Home page]({listing.homepage}), [hook docs]({listing.docs})."


def _dialect_heading(dialect: Dialect) -> str:
    about = "a short form from polyhook's docs" if dialect.short_form else f"evidence: {dialect.evidence}"
    about += f", {dialect.version}" if dialect.version else ""
    about += f"; a block on Windows: wine, {dialect.wine}" if dialect.wine else ""
    return f"### Dialect `{dialect.id}` ({about})"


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


def _transcripts(file: AgentFile) -> str:
    if file.transcript is None:
        return "\n\nhookonce cannot read its conversations."
    source = {"run": "a run", "docs": "its docs", "reports": "its users' reports"}[file.transcript.evidence]
    place = f"Its [conversations](../memory.md#the-conversation) are in `{file.transcript.files[0]}`."
    return f"\n\n{place} The format is from {source}."


def agents(data: Data, proven: set[str]) -> str:
    planned = ", ".join(listing.name for listing in data.listings.values() if listing.status == "planned")
    parts = [
        HEAD,
        "# Agents",
        "Which answers each agent honours at each event, and what to know about it. `approve` and `native` work\n"
        "everywhere.",
        markdown_table(["Cell", "Meaning"], LEGEND),
        f"Not supported yet: {planned}. " * bool(planned) + "Any other agent's hooks come as caller `unknown`.",
    ]
    tables = dialect_tables(data)
    for agent in _known_agents(data):
        file = data.agents[agent]
        parts += [_heading(agent, data) + _places(file) + _transcripts(file), _bullets(file.quirks)]
        if file.unlike_polyhook:
            parts += ["Unlike what polyhook documents, these do not work:", _bullets(file.unlike_polyhook)]
        for dialect in file.dialect:
            if not dialect.short_form:
                rows = _support_rows(dialect, tables[dialect.id], proven)
                parts += [_dialect_heading(dialect), markdown_table(["Event", "Native", *ANSWERS], rows)]
    return "\n\n".join(parts) + "\n"


def _places(file: AgentFile) -> str:
    configs = [each.path for each in [*file.config.project, *file.config.user]]
    text = f" Its hook commands are in {_code(configs)}." if configs else ""
    if file.bridge:
        folders = [folder for folder in (file.bridge.project, file.bridge.user) if folder]
        text += f" `hookonce sync` writes to {_code(folders)}{' instead' * bool(configs)}."
    for start, folder in file.config.windows_folders.items():
        text += f" On Windows, `{start}` is `{folder}`."
    return text


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _support_rows(dialect: Dialect, table: Table, proven: set[str]) -> list[list[str]]:
    claims = claims_of(dialect, table)
    rows = []
    for name, entries in table["events"].items():
        for event in dict.fromkeys(entry["event"] for entry in entries if entry["event"] != "unknown"):
            own = [claim for claim in claims if (claim.native_event, claim.event) == (name, event)]
            cells = [_cell(action, event, own, dialect, table, proven) for action in ANSWERS]
            rows.append([f"`{event}`", f"`{name}`", *cells])
    return rows


def _cell(action: str, event: str, claims: list[Claim], dialect: Dialect, table: Table, proven: set[str]) -> str:
    from hookonce._install.conditions import is_conditional

    if event not in EVENTS_OF_ACTION.get(action, (event,)):
        return ""
    own = [claim for claim in claims if claim.action == action]
    if not own:
        can_block = any(claim.action == "block" for claim in claims) and event not in STOPS
        return "→ block" if action in ("modify", "ask", "halt") and can_block else "no"
    is_untested = dialect.evidence == "run" and any(claim.record not in proven for claim in own)
    mark = "†" * is_conditional(table, own[0].native_event, event, action)
    return ("untested" if is_untested else dialect.evidence) + mark
