"""The tables as a Python module."""

from __future__ import annotations

import json
from typing import Any

from codegen import GENERATED
from codegen.data import Data
from codegen.model import AgentFile
from codegen.tables import constants, dialect_tables

HEAD = f'''# {GENERATED}
"""tools.toml, agents/ and schema.json, in the form that the core reads."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
'''
# Each table's type, and what it holds.
DECLARATIONS = {
    "AGENT_DIALECTS": ("dict[str, list[str]]", "Each caller's dialects, the usual one first."),
    "AGENT_VARIABLES": ("dict[str, list[str]]", "The variables that each caller sets for its hooks."),
    "SIGNS": ("list[Object]", "A payload that matches is in that dialect. The strongest come first."),
    "FITS": ("dict[str, list[Object]]", "The shapes of payload that each dialect may send."),
    "NEED_A_HINT": ("list[str]", "The dialects whose shapes count only where the caller is named."),
    "RELABELS": ("list[Object]", "With the variable set to the agent, those dialects become this one."),
    "IMITATED": ("dict[str, Object]", "For each dialect whose shape others copy, what proves the agent itself."),
    "OTHER_SENDERS": ("Object", "The marks of those others."),
    "ANSWER_KEYS": ("dict[str, Object]", "The keys that each action takes."),
    "EVENTS_OF_ACTION": ("dict[str, list[str]]", "Where each action that is not for every event belongs."),
    "EVENT_FIELDS": ("dict[str, dict[str, str]]", "The wire keys of the event's objects, by snake_case name."),
    "ROUTES": ("dict[str, Object]", "How each agent comes to the dispatcher. codegen/config_model.py has the fields."),
    "DIALECT_TABLES": ("dict[str, str]", "JSON text, so that a hook pays only for the dialect that it decodes."),
}


def python_tables(data: Data) -> str:
    literals = {name: table_literal(value) for name, value in constants(data).items()}
    literals["DIALECT_TABLES"] = _dialect_texts(dialect_tables(data))
    literals["ROUTES"] = table_literal(
        {agent: _route(data.agents[agent]) for agent in data.agents if agent in data.listings}
    )
    tables = [f"# {about}\n{name}: {kind} = {literals[name]}\n" for name, (kind, about) in DECLARATIONS.items()]
    return "\n".join([HEAD, *tables])


def _route(file: AgentFile) -> dict[str, Any]:
    config = file.config
    route = {
        "lacks_project_hooks": config.project_hides_user or not (file.bridge or config).project,
        **config.model_dump(include={"needs_root_start", "hook_variable", "also_match", "also_reads"}),
        **config.model_dump(include={"project_hides_user", "event_field"}),
    }
    if config.also_reads:
        route.update(project=[each.path for each in config.project], user=[each.path for each in config.user])
        route.update(moved_by=config.moved_by, windows_folders=config.windows_folders)
    return {key: value for key, value in route.items() if value}


def table_literal(value: Any) -> str:
    """One line for each entry, so that a change reads well in a diff."""
    if isinstance(value, list):
        return "[\n" + "".join(f"    {item!r},\n" for item in value) + "]"
    return "{\n" + "".join(f"    {key!r}: {item!r},\n" for key, item in value.items()) + "}"


def _dialect_texts(tables: dict[str, dict[str, Any]]) -> str:
    lines = ["{"]
    for name, table in tables.items():
        text = json.dumps(table, indent=0, separators=(",", ":"))
        lines += [f"    {name!r}: (", *(f"        {row!r}" for row in _rows(text)), "    ),"]
    return "\n".join([*lines, "}"])


def _rows(indented_json: str) -> list[str]:
    """Compact JSON, cut after each member of the two outer levels."""
    rows, depth = [""], 0
    for line in indented_json.split("\n"):
        depth += line.endswith(("{", "[")) - line.startswith(("}", "]"))
        rows[-1] += line
        if line.endswith(",") and depth <= 2 and (depth == 1 or len(rows[-1]) > 80):
            rows.append("")
    return rows
