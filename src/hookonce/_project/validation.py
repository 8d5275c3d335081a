"""From a file's bytes to its content with every default, or to an error with the file, the line and the fix."""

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
from hookonce._project.model import FILE_NAME, LOCAL_NAME, SetupError
from hookonce._project.toml import TOMLDecodeError, loads
from hookonce.hooks._catalog import READY, validate_options

Table = dict[str, Any]
KIND_NAMES = {
    int: "a whole number",
    bool: "true or false",
    str: "a text in quotes",
    list: "a list of texts",
    dict: "a table",
}
LONGEST_QUOTE = 60
# Its payloads are the only ones that we can make from another agent's.
TRANSLATED_FORM = "claude-code"


def checked_files(folder: str, content: bytes, local: bytes | None) -> list[Table]:
    """The content of hookonce.toml, and of the local file if there is one."""
    shared = _Checker(os.path.join(folder, FILE_NAME), content).file(None)
    return [shared] if local is None else [shared, _Checker(os.path.join(folder, LOCAL_NAME), local).file(shared)]


def checked_table(path: str, name: str, table: Table) -> Table:
    """The content of a file that has only this hook."""
    return {"agents": [], "vendor": True, "hooks": {name: _Checker(path, b"").hook(["hooks", name], table, [])}}


def common_name_of(native: str) -> tuple[str, str] | None:
    """The agent that calls a tool so, and the tool's common name."""
    for agent in AGENTS.values():
        for variant in load_dialect(agent.dialect)["tools"].get(native, []):
            if "tool" in variant:
                return agent.name, variant["tool"]
    return None


class _Checker:
    def __init__(self, path: str, content: bytes) -> None:
        self._path = os.path.normpath(path)
        try:
            self._text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise SetupError(f"{self._path}:{line}: it is not UTF-8. Save it as UTF-8.") from None

    def file(self, shared: Table | None) -> Table:
        """`shared` is the content that a local file adds to."""
        top = self._parsed()
        if type(top.get("version")) is int and top["version"] > keys.VERSION:
            raise self._error(["version"], f"version {top['version']} needs a later hookonce. Upgrade it")
        if shared is not None and (misplaced := [key for key in top if key in keys.TOP_KEYS.keys() - keys.LOCAL_KEYS]):
            raise self._error(misplaced[:1], f"`{misplaced[0]}` belongs in {FILE_NAME}. This file only adds hooks")
        top = self._values([], top, keys.TOP_KEYS)
        if "version" not in top and (shared is None or top):
            raise self._error([], f"it has no version. Start the file with: version = {keys.VERSION}")
        if shared is None and "agents" not in top:
            raise self._error([], 'it names no agents. Before the first table, add a line such as: agents = ["codex"]')
        agents, tables, taken = (shared or top)["agents"], top.get("hooks", {}), shared["hooks"] if shared else {}
        if len(tables) + len(taken) > keys.MOST_HOOKS:
            raise self._error(["hooks"], f"it has too many hooks: the limit is {keys.MOST_HOOKS}")
        for name in tables.keys() & taken:
            raise self._error(
                ["hooks", name], f"{FILE_NAME} has a hook `{name}`, which this file cannot change. Rename it"
            )
        hooks = {name: self.hook(["hooks", name], table, agents) for name, table in tables.items()}
        return {"agents": agents, "vendor": top.get("vendor", True), "hooks": hooks}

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

    def hook(self, at: list[str], given: object, agents: list[str]) -> Table:
        name = at[-1]
        if not re.fullmatch(keys.HOOK_NAME, name):
            raise self._error(at, f"{_quoted(name)} cannot name a hook. Use up to 80 letters, digits, `_`, `-` and `.`")
        if not isinstance(given, dict):
            raise self._error(at, f"`{name}` must be a table, as in [hooks.guard]")
        kinds = [kind for kind in keys.KINDS if kind in given]
        if len(kinds) > 1:
            raise self._error([*at, kinds[1]], f"`{name}` has both `{kinds[0]}` and `{kinds[1]}`. Keep one")
        if not kinds and name not in READY:
            if not _nearest(name, READY):
                self._values(at, given, keys.HOOK_KEYS)
            raise self._error(
                at, f"`{name}` is no ready hook, and has no `call`, `program` or `shell`. {_hint(name, READY)}"
            )
        ready = (
            self._value([*at, "use"], given.get("use", name), keys.HOOK_KEYS["use"]) if kinds in ([], ["use"]) else None
        )
        table = self._values(at, given, keys.ready_keys(ready) if ready else keys.HOOK_KEYS)
        usual = keys.usual_settings(ready)
        defaults = {"on": list(usual.events), "tools": list(usual.tools), "timeout": usual.timeout}
        hook = {**defaults, "on_error": usual.on_error, **{key: table[key] for key in keys.HOOK_KEYS if key in table}}
        self._check_selection(at, hook, agents)
        return {**hook, "use": ready, "options": self._options(at, ready, table)} if ready else self._own(at, hook)

    def _check_selection(self, at: list[str], hook: Table, agents: list[str]) -> None:
        if not 0 < hook["timeout"] <= keys.LONGEST_TIMEOUT:
            raise self._error([*at, "timeout"], f"`timeout` is in seconds, from 1 to {keys.LONGEST_TIMEOUT}")
        for key in ("on", "agents"):
            if hook.get(key) == []:
                raise self._error([*at, key], f"`{key}` is empty, so the hook would never run. Remove the line")
        for agent in hook.get("agents", []):
            if agent not in agents:
                raise self._error(
                    [*at, "agents"], f"{agent} has no entry. Add it to `agents` at the top of {FILE_NAME}", agent
                )
        for tool in hook["tools"]:
            if tool not in TOOLS and not re.fullmatch(keys.OTHER_TOOL, tool):
                raise self._error([*at, "tools"], f"{_quoted(tool)} is no tool. {_tool_hint(tool)}", tool)

    def _options(self, at: list[str], ready: str, table: Table) -> Table:
        options = {
            option: table.get(keys.key_of(option), usual) for option, usual in keys.option_defaults(ready).items()
        }
        try:
            validate_options(ready, options)
        except ValueError as error:
            named = [keys.key_of(option) for option in options if option in str(error)]
            quoted = [key for key, value in table.items() for each in _listed(value) if repr(each) in str(error)]
            text = re.sub(
                r"--([a-z-]+)",
                lambda found: f"`{keys.key_of(found[0])}`" if found[0] in options else found[0],
                str(error),
            )
            raise self._error([*at, *[*named, *quoted][:1]], text) from None
        return options

    def _own(self, at: list[str], hook: Table) -> Table:
        if "call" in hook and not re.fullmatch(keys.CALL, hook["call"]):
            raise self._error([*at, "call"], '`call` takes a file and a function, as in "hooks/check.py:handle"')
        if "call" in hook and "as" in hook:
            raise self._error([*at, "as"], "`as` is for a program. A function always gets the event")
        for key in ("program", "shell"):
            if key in hook and not "".join(_listed(hook[key])[:1]).strip():
                raise self._error([*at, key], f"`{key}` is empty")
        form = hook.get("as")
        if form in AGENTS and form != TRANSLATED_FORM and hook.get("agents") != [form]:
            why = f"a program that is written for {AGENTS[form].name} can run only under that agent"
            raise self._error([*at, "as"], f'{why}. Add: agents = ["{form}"]')
        return hook

    def _values(self, at: list[str], table: Table, known: dict[str, keys.Key]) -> Table:
        for name in table:
            if name not in known:
                is_misplaced = at and name in keys.TOP_KEYS
                hint = "It belongs before the first table" if is_misplaced else _hint(name, known)
                raise self._error(
                    [*at, name], f"there is no key {_quoted(name)}{f' for `{at[-1]}`' if at else ''}. {hint}"
                )
        return {name: self._value([*at, name], value, known[name]) for name, value in table.items()}

    def _value(self, at: list[str], given: Any, key: keys.Key) -> Any:
        if at[-1] == "program" and isinstance(given, str) and " " in given.strip():
            raise self._error(at, '`program` takes a list of words, as in ["node", "lint.js"]. For a line, use `shell`')
        value: Any = _listed(given) if key.kind is list else given
        if not _is_of_kind(value, key.kind):
            raise self._error(at, f"`{at[-1]}` must be {KIND_NAMES[key.kind]}")
        for item in _listed(value):
            if key.choices and item not in key.choices:
                raise self._error(at, f"`{at[-1]}` does not take {_quoted(item)}. {_hint(item, key.choices)}", item)
            if (isinstance(item, str) and "\0" in item) or (type(item) is int and item < 0):
                raise self._error(at, f"`{at[-1]}` does not take {_quoted(item)}")
        return list(dict.fromkeys(value)) if key.kind is list and key.choices else value

    def _error(self, key: list[str], why: str, value: object = None) -> SetupError:
        return SetupError(
            f"{self._path}:{line_of(self._text, key, value)}: {why}{'' if why.endswith(('?', ']')) else '.'}"
        )


def _is_of_kind(value: Any, kind: type) -> bool:
    return all(isinstance(item, str) for item in value) if kind is list else type(value) is kind


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _quoted(value: object) -> str:
    return f"`{ascii(str(value)[:LONGEST_QUOTE])[1:-1]}`"


def _nearest(wrong: object, right: Iterable[Any]) -> str | None:
    text, names = str(wrong)[:LONGEST_QUOTE].lower(), list(map(str, right))
    started = [name for name in names if len(text) > 2 and name.startswith(text)]
    return next(iter(started + difflib.get_close_matches(text, names, 1)), None)


def _hint(wrong: object, right: Iterable[Any]) -> str:
    nearest = _nearest(wrong, right)
    return f"Did you mean `{nearest}`?" if nearest else f"Use one of: {', '.join(map(str, right))}"


def _tool_hint(tool: str) -> str:
    if known := common_name_of(tool):
        return f"It is {known[0]}'s name. Did you mean `{known[1]}`?"
    if tool.startswith("mcp") and tool != "mcp":
        return "An MCP tool is written mcp:SERVER/TOOL, with * for any text"
    nearest = _nearest(tool, TOOLS)
    return (
        f"Did you mean `{nearest}`?"
        if nearest
        else f"Use a common name such as `bash`, or {keys.NATIVE}NAME for one agent's own"
    )
