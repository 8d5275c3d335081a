"""From the agents' data to the tables that the core reads."""

from __future__ import annotations

import json
from typing import Any

from codegen.data import EVENTS_OF_ACTION, STOPS, UNKNOWN, Data
from codegen.model import Dialect, Event, Tool
from codegen.model_base import Pattern
from codegen.python_types import EVENT_OBJECTS, snake_case

Table = dict[str, Any]
EDIT_KEYS = ["file_path", "old_string", "new_string"]
USUAL_ARGUMENTS = {
    "bash": ["command"],
    "read_file": ["file_path"],
    "write_file": ["file_path", "content"],
    "edit_file": EDIT_KEYS,
    "delete_file": ["file_path"],
    "move_file": ["file_path", "destination"],
    "list_dir": ["path"],
    "create_dir": ["path"],
    "diagnostics": ["path"],
    "grep": ["pattern", "path"],
    "glob": ["pattern", "path"],
    "web_fetch": ["url"],
    "web_search": ["query"],
}
# The keys of a dialect that the core reads as they are.
PLAIN_KEYS = {
    "id", "nameless", "fields", "output", "subagent", "main_agent", "transcript_names_session", "prompt_preamble",
    "prompt_wrapper", "mcp", "windows_shell", "path_prefix", "not_arguments", "answers", "context_limit", "timeout",
    "unreadable", "mcp_arguments", "windows_shell_signs", "path_spaces",
}  # fmt: skip


def dialect_tables(data: Data) -> dict[str, Table]:
    tables = {dialect.id: _dialect_table(agent, dialect, data) for agent, dialect in data.dialects()}
    _lend_names(tables[UNKNOWN], [table for name, table in tables.items() if name != UNKNOWN])
    return tables


def constants(data: Data) -> dict[str, Any]:
    """Every table but DIALECT_TABLES."""
    definitions = data.schema["$defs"]
    answers = data.answers().values()
    signs = [{"dialect": dialect.id, "pattern": sign} for _, dialect in data.dialects() for sign in dialect.signs]
    return {
        "AGENT_DIALECTS": {agent: [each.id for each in file.dialect] for agent, file in data.agents.items()},
        "AGENT_VARIABLES": {agent: file.variables for agent, file in data.agents.items() if file.variables},
        "SIGNS": sorted(signs, key=lambda sign: _weakness(sign["pattern"])),
        "FITS": {dialect.id: dialect.fits for _, dialect in data.dialects()},
        "NEED_A_HINT": [dialect.id for _, dialect in data.dialects() if dialect.needs_hint],
        "RELABELS": [
            {**dialect.relabels.model_dump(), "agent": agent, "dialect": dialect.id}
            for agent, dialect in data.dialects()
            if dialect.relabels
        ],
        "IMITATED": {
            each.id: each.imitated.model_dump(exclude_none=True) for _, each in data.dialects() if each.imitated
        },
        "OTHER_SENDERS": data.agents[UNKNOWN].other_senders.model_dump(),
        "ANSWER_KEYS": {answer["properties"]["action"]["const"]: _answer_keys(answer) for answer in answers},
        "EVENTS_OF_ACTION": {action: list(events) for action, events in EVENTS_OF_ACTION.items()},
        "EVENT_FIELDS": {
            name: {snake_case(key): key for key in definitions[name]["properties"] if key != "can"}
            for name in EVENT_OBJECTS
        },
    }


def _answer_keys(answer: Table) -> Table:
    return {
        "kinds": {key: value["type"] for key, value in answer["properties"].items() if key != "action"},
        "required": [key for key in answer["required"] if key != "action"],
    }


def _weakness(sign: Any) -> tuple[bool, int, bool]:
    """An event's name comes first, then one key, then one value, then combinations."""
    pattern: Pattern = sign
    return list(pattern) != ["hook_event_name"], len(pattern), list(pattern.values()) != [True]


def _stderr_events(dialect: Dialect) -> list[str]:
    """Where stderr is all that an answer has. With JSON beside it, the agent reads that."""
    on_stderr = {name for name, each in dialect.templates.items() if each.stderr and each.stdout is None}
    return [
        name
        for name, events in dialect.events.items()
        if any(on_stderr.intersection(names) for event in events for names in event.answers.values())
    ]


def _dialect_table(agent: str, dialect: Dialect, data: Data) -> Table:
    templates = {name: each.model_dump(exclude_defaults=True) for name, each in dialect.templates.items()}
    events = {name: [_event_entry(each, templates) for each in events] for name, events in dialect.events.items()}
    events.setdefault("*", [{"event": "unknown"}])
    slots = [dialect.answers] + [entry.get("answers", {}) for entries in events.values() for entry in entries]
    used = {name for answers in slots for names in answers.values() for name in names}
    return {
        "agent": agent,
        "name": data.listings[agent].name if agent in data.listings else "An unknown caller",
        **dialect.model_dump(include=PLAIN_KEYS),
        "tools": {name: [_tool_entry(each) for each in tools] for name, tools in dialect.tools.items()},
        "events": events,
        "stderr_events": _stderr_events(dialect),
        "templates": {name: template for name, template in templates.items() if name in used},
    }


def _tool_entry(tool: Tool) -> Table:
    is_patch_only = list(tool.args) == ["patch"] and tool.args["patch"] != ["patch"]
    usual = [] if is_patch_only else USUAL_ARGUMENTS.get(tool.tool or "", [])
    args: dict[str, list[str]] = {key: [key] for key in usual}
    for key, paths in tool.args.items():
        # The common spelling is read too: Copilot's permission requests use it for the same tools.
        is_covered = key in paths or f"*.{key}" in paths or key not in usual
        args[key] = paths if is_covered else [*paths, key]
    return {**tool.model_dump(exclude_defaults=True), "args": args}


def _event_entry(event: Event, templates: Table) -> Table:
    """With the answers that follow from others, under every agent."""
    entry = event.model_dump(exclude_defaults=True)
    answers = entry.get("answers", {})
    if event.event in STOPS and "keep_working" in answers:
        answers.setdefault("block", answers["keep_working"])
    if event.event == "prompt:submit" and "block" in answers:
        answers.setdefault("halt", answers["block"])
    if event.event == "tool:after" and "context" in answers and "block" not in answers:
        answers["block"] = [f"{name}-as-block" for name in answers["context"]]
        for name in answers["context"]:
            remark = json.loads(json.dumps(templates[name]).replace("$context", "$message"))
            templates[f"{name}-as-block"] = {**remark, "alone": True}
    return entry


def _lend_names(unknown: Table, known: list[Table]) -> None:
    """An unknown caller often uses a known one's names for events and tools."""
    own = {entries[0]["event"]: entries for name, entries in reversed(unknown["events"].items()) if "*" not in name}
    for table in known:
        for name, entries in table["events"].items():
            event = entries[-1]["event"]
            if name != "*":
                unknown["events"].setdefault(name, own.get(event, [{"event": event}]))
        for name, entries in table["tools"].items():
            _lend_tool(unknown["tools"], name, entries[-1])
    for name, entries in unknown["tools"].items():
        if name != "*":
            _lend_tool(unknown["tools"], name, {**entries[0], "args": _spellings(entries[0], unknown["tools"])})


def _lend_tool(tools: Table, name: str, lent: Table) -> None:
    if "wraps" in lent:
        return
    entry = tools.setdefault(name, [{key: lent[key] for key in ("tool", "command_list") if key in lent}])[0]
    args = entry.setdefault("args", {})
    for key, paths in lent["args"].items():
        args[key] = list(dict.fromkeys(args.get(key, []) + paths))


def _spellings(entry: Table, tools: Table) -> Table:
    return {key: paths for key, paths in tools["*"][0]["args"].items() if key in entry["args"]}
