"""From a file's bytes to its content with every default, or to an error with the file, the line and the fix."""

from __future__ import annotations

import os
import re

from hookonce._generated.catalog import AGENTS
from hookonce._project import keys
from hookonce._project.checker import Table, hint_for, listed, nearest_name
from hookonce._project.foreign import matcher_problem, native_events_of
from hookonce._project.model import FILE_NAME, LOCAL_NAME, SetupError, rules_in
from hookonce._project.rule_books import rule_hooks
from hookonce._project.rule_checks import Reader, RuleChecker
from hookonce.hooks._catalog import READY, validate_options

VARIABLE_FOLDER = r"\$\{?\w+\}?[\"']?[/\\]"


def checked_files(folder: str, content: bytes, local: bytes | None, is_users: bool, read: Reader) -> list[Table]:
    """The content of hookonce.toml, and of the local file if there is one. `read` gives an included file."""
    shared = _Checker(os.path.join(folder, FILE_NAME), content).file(None, read, is_committed=not is_users)
    if local is None:
        return [shared]
    return [shared, _Checker(os.path.join(folder, LOCAL_NAME), local).file(shared, read, is_committed=False)]


def checked_managed_file(folder: str, content: bytes, read: Reader) -> Table:
    """An organisation's. All in it is final."""
    path = os.path.join(folder, FILE_NAME)
    file = _Checker(path, content).file(None, read, is_committed=True, is_final=True)
    if not file["vendor"]:
        raise SetupError(f"{path} has `vendor = false`, but an organisation's hooks need their own runtime.")
    return file


def checked_table(path: str, name: str, table: Table) -> Table:
    """The content of a file that has only this hook."""
    hooks = {name: _Checker(path, b"").hook(["hooks", name], table, [])}
    return {"agents": [], "vendor": True, "hooks": hooks, "include": [], "named": []}


def _paths_in(hook: Table) -> list[str]:
    """Each word that may name a file."""
    if hook.get("plugin"):
        return [hook["plugin"]]
    *program, line = [re.sub(VARIABLE_FOLDER, "", each) for each in [*hook.get("program", []), hook.get("shell", "")]]
    words = [hook.get("call", "").rpartition(":")[0], *program, *re.split(r"[\s\"';&|<>()]+", line)]
    return [word for word in words if re.search(r"[/\\]\S|\w\.\w", word) and not word.startswith("-")]


class _Checker(RuleChecker):
    def file(self, shared: Table | None, read: Reader, is_committed: bool, is_final: bool = False) -> Table:
        """`shared` is the content that a local file adds to."""
        top = self._parsed()
        self._check_version(top)
        if shared is not None and (misplaced := [key for key in top if key in keys.TOP_KEYS.keys() - keys.LOCAL_KEYS]):
            raise self._error(
                misplaced[:1], f"`{misplaced[0]}` belongs in {FILE_NAME}. This file only adds hooks and rules"
            )
        top = self._values([], top, keys.TOP_KEYS)
        if "version" not in top and (shared is None or top):
            raise self._error([], f"it has no version. Start the file with: version = {keys.VERSION}")
        if shared is None and "agents" not in top:
            raise self._error([], 'it names no agents. Before the first table, add a line such as: agents = ["codex"]')
        agents, tables, taken = (shared or top)["agents"], top.get("hooks", {}), shared["hooks"] if shared else {}
        if len(tables) + sum("rules" not in table for table in taken.values()) > keys.MOST_HOOKS:
            raise self._error(["hooks"], f"it has too many hooks: the limit is {keys.MOST_HOOKS}")
        for name in tables.keys() & taken:
            raise self._error(
                ["hooks", name], f"{FILE_NAME} has a hook `{name}`, which this file cannot change. Rename it"
            )
        hooks = {name: self.hook(["hooks", name], table, agents) for name, table in tables.items()}
        taken_rules = [rule for table in taken.values() for rule in rules_in(table)]
        rules, included = self.all_rules(top, agents, taken_rules, read, is_committed), top.get("include", [])
        for table in [*hooks.values(), *rules] if is_final else []:
            table["final"] = True
        named = [*included, *(path for hook in hooks.values() for path in _paths_in(hook))]
        hooks.update(rule_hooks(rules, shared is not None))
        return {
            "agents": agents,
            "vendor": top.get("vendor", True),
            "hooks": hooks,
            "include": included,
            "named": named,
        }

    def hook(self, at: list[str], given: object, agents: list[str]) -> Table:
        name = at[-1]
        self._check_name(at, "hook")
        if not isinstance(given, dict):
            raise self._error(at, f"`{name}` must be a table, as in [hooks.guard]")
        kinds = [kind for kind in keys.KINDS if kind in given]
        if len(kinds) > 1:
            raise self._error([*at, kinds[1]], f"`{name}` has both `{kinds[0]}` and `{kinds[1]}`. Keep one")
        if not kinds and name not in READY:
            if not nearest_name(name, READY):
                self._values(at, given, keys.HOOK_KEYS)
            raise self._error(
                at, f"`{name}` is no ready hook, and has no `call`, `program` or `shell`. {hint_for(name, READY)}"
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
        self._check_agents_and_tools(at, hook, agents)

    def _options(self, at: list[str], ready: str, table: Table) -> Table:
        options = {
            option: table.get(keys.key_of(option), usual) for option, usual in keys.option_defaults(ready).items()
        }
        try:
            validate_options(ready, options)
        except ValueError as error:
            named = [keys.key_of(option) for option in options if option in str(error)]
            holding = [key for key, value in table.items() for each in listed(value) if repr(each) in str(error)]
            text = re.sub(
                r"--([a-z-]+)",
                lambda found: f"`{keys.key_of(found[0])}`" if found[0] in options else found[0],
                str(error),
            )
            raise self._error([*at, *[*named, *holding][:1]], text) from None
        return options

    def _own(self, at: list[str], hook: Table) -> Table:
        if "call" in hook and not re.fullmatch(keys.CALL, hook["call"]):
            raise self._error([*at, "call"], '`call` takes a file and a function, as in "hooks/check.py:handle"')
        if "call" in hook and "as" in hook:
            raise self._error([*at, "as"], "`as` is for a program. A function always gets the event")
        for key in ("program", "shell"):
            if key in hook and not "".join(listed(hook[key])[:1]).strip():
                raise self._error([*at, key], f"`{key}` is empty")
        if hook.get("as") in AGENTS:
            self._check_foreign(at, hook)
        elif misplaced := [key for key in keys.FOREIGN_KEYS if key in hook]:
            why = f"`{misplaced[0]}` is for a program that was written for an agent"
            raise self._error([*at, misplaced[0]], f'{why}. Name that, as in: as = "claude-code"')
        return hook

    def _check_foreign(self, at: list[str], hook: Table) -> None:
        if "matcher" in hook and (problem := matcher_problem(hook["matcher"], hook["as"])):
            raise self._error([*at, "matcher"], f"`matcher` {problem}")
        known, native = native_events_of(hook["as"]), hook.get("native_event")
        if native is not None and native not in known:
            why = f"{AGENTS[hook['as']].name} has no event `{native}`"
            raise self._error([*at, "native_event"], f"{why}. {hint_for(native, known)}")
        if native is not None and not set(known[native]) & set(hook["on"]):
            why = f"`{native}` is none of the events in `on`, so the hook would never run"
            raise self._error([*at, "native_event"], f'{why}. Write: on = ["{known[native][0]}"]')
