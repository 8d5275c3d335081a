"""What the checks of hooks and of rules share: reading TOML, typed keys, and errors with a line and a fix."""

from __future__ import annotations

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from hookonce._core.dialect import load_dialect
from hookonce._generated.catalog import AGENTS, TOOLS
from hookonce._project import keys
from hookonce._project.lines import line_of
from hookonce._project.model import FILE_NAME, SetupError
from hookonce._toml import TOMLDecodeError, loads

Table = dict[str, Any]
KIND_NAMES = {
    int: "a whole number",
    bool: "true or false",
    str: "a text in quotes",
    list: "a list of texts",
    dict: "a table",
}
LONGEST_QUOTE = 60


def common_name_of(native: str) -> tuple[str, str] | None:
    """The agent that calls a tool so, and the tool's common name."""
    for agent in AGENTS.values():
        for variant in load_dialect(agent.dialect)["tools"].get(native, []):
            if "tool" in variant:
                return agent.name, variant["tool"]
    return None


class Checker:
    def __init__(self, path: str, content: bytes) -> None:
        self._path = os.path.normpath(path)
        try:
            self._text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise SetupError(f"{self._path}:{line}: it is not UTF-8. Save it as UTF-8.") from None

    def _parsed(self) -> Table:
        try:
            return loads(self._text)
        except TOMLDecodeError as error:
            found = error.doc[error.pos : error.pos + 1]
            # A pasted space or quote looks right.
            odd = "" if found.isascii() else f" It has a {unicodedata.name(found, 'character').lower()} there."
            raise SetupError(f"{self._path}:{error.lineno}: it is not valid TOML: {error.msg}.{odd}") from None
        except (RecursionError, ValueError):
            raise SetupError(f"{self._path}: a value is nested too deeply, or a number is too long.") from None

    def _check_version(self, top: Table) -> None:
        if type(top.get("version")) is int and top["version"] > keys.VERSION:
            raise self._error(["version"], f"version {top['version']} needs a later hookonce. Upgrade it")

    def _check_name(self, at: list[str], kind: str) -> None:
        if not re.fullmatch(keys.HOOK_NAME, at[-1]):
            raise self._error(
                at, f"{quoted(at[-1])} cannot name a {kind}. Use up to 80 letters, digits, `_`, `-` and `.`"
            )

    def _check_agents_and_tools(self, at: list[str], table: Table, agents: list[str] | None) -> None:
        """`agents` are those that have an entry, if that is known."""
        for agent in table.get("agents", []):
            if agents is not None and agent not in agents:
                raise self._error(
                    [*at, "agents"], f"{agent} has no entry. Add it to `agents` at the top of {FILE_NAME}", agent
                )
        for tool in table.get("tools", []):
            if tool not in TOOLS and not re.fullmatch(keys.OTHER_TOOL, tool):
                raise self._error([*at, "tools"], f"{quoted(tool)} is no tool. {_tool_hint(tool)}", tool)

    def _values(self, at: list[str], table: Table, known: dict[str, keys.Key]) -> Table:
        for name in table:
            if name not in known:
                is_misplaced = at and name in keys.TOP_KEYS
                hint = "It belongs before the first table" if is_misplaced else hint_for(name, known)
                raise self._error(
                    [*at, name], f"there is no key {quoted(name)}{f' for `{at[-1]}`' if at else ''}. {hint}"
                )
        return {name: self._value([*at, name], value, known[name]) for name, value in table.items()}

    def _value(self, at: list[str], given: Any, key: keys.Key) -> Any:
        if at[-1] == "program" and isinstance(given, str) and " " in given.strip():
            raise self._error(at, '`program` takes a list of words, as in ["node", "lint.js"]. For a line, use `shell`')
        value: Any = listed(given) if key.kind is list else given
        if not _is_of_kind(value, key):
            raise self._error(at, f"`{at[-1]}` must be {KIND_NAMES[key.kind]}")
        for item in listed(value):
            if key.choices and item not in key.choices:
                raise self._error(at, f"`{at[-1]}` does not take {quoted(item)}. {hint_for(item, key.choices)}", item)
            if (isinstance(item, str) and "\0" in item) or (type(item) is int and item < 0):
                raise self._error(at, f"`{at[-1]}` does not take {quoted(item)}")
        return list(dict.fromkeys(value)) if key.kind is list and key.choices else value

    def _error(self, key: list[str], why: str, value: object = None) -> SetupError:
        return SetupError(
            f"{self._path}:{line_of(self._text, key, value)}: {why}{'' if why.endswith(('?', ']')) else '.'}"
        )


def _is_of_kind(value: Any, key: keys.Key) -> bool:
    return all(isinstance(item, key.items) for item in value) if key.kind is list else type(value) is key.kind


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def quoted(value: object) -> str:
    return f"`{ascii(str(value)[:LONGEST_QUOTE])[1:-1]}`"


def nearest_name(wrong: object, right: Iterable[Any]) -> str | None:
    text, names = str(wrong)[:LONGEST_QUOTE].lower(), list(map(str, right))
    started = [name for name in names if len(text) > 2 and name.startswith(text)]
    return next(iter(started + difflib.get_close_matches(text, names, 1)), None)


def hint_for(wrong: object, right: Iterable[Any]) -> str:
    nearest = nearest_name(wrong, right)
    return f"Did you mean `{nearest}`?" if nearest else f"Use one of: {', '.join(map(str, right))}"


def _tool_hint(tool: str) -> str:
    if known := common_name_of(tool):
        return f"It is {known[0]}'s name. Did you mean `{known[1]}`?"
    if tool.startswith("mcp") and tool != "mcp":
        return "An MCP tool is written mcp:SERVER/TOOL, with * for any text"
    nearest = nearest_name(tool, TOOLS)
    return (
        f"Did you mean `{nearest}`?"
        if nearest
        else f"Use a common name such as `bash`, or {keys.NATIVE}NAME for one agent's own"
    )
