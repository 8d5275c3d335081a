"""Joining the core's modules and the tables into the one module that a hook imports.

Each import costs a hook about 1% of Python's start-up. The subset makes joining safe: the modules hold
only functions and constants, and no two define the same name.
"""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import Any

from codegen import GENERATED
from codegen.data import Data
from codegen.subset import core_modules
from codegen.tables import constants, dialect_tables

HEAD = f'''# {GENERATED}
"""The core (core/) and the agents' tables (tools.toml, agents/, schema.json), linked into one module."""

from __future__ import annotations

from hookonce._json_text import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object
'''


def linked_core(root: Path, data: Data) -> str:
    declared = ast.parse((root / "core" / "tables.py").read_text("utf-8")).body
    types = {
        ast.unparse(node.target): ast.unparse(node.annotation) for node in declared if isinstance(node, ast.AnnAssign)
    }
    tables = {name: _literal(value) for name, value in constants(data).items()}
    tables["DIALECT_TABLES"] = _dialect_texts(dialect_tables(data))
    sections = [f"{name}: {types[name]} = {literal}\n" for name, literal in tables.items()]
    sections += [f"\n# core/{path.name}\n\n{_definitions(path)}" for path in core_modules(root)]
    return "\n".join([HEAD, *sections])


def _literal(value: Any) -> str:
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


def _definitions(path: Path) -> str:
    """The module's text from its first constant or function on: all but its docstring and imports."""
    source = path.read_text("utf-8")
    header = [
        node for node in ast.parse(source).body if not isinstance(node, (ast.FunctionDef, ast.Assign, ast.AnnAssign))
    ]
    return "\n".join(source.split("\n")[header[-1].end_lineno :]).strip("\n") + "\n"
