"""From a file's rules, and those that it includes, to the form that `_rules` takes, or to an error."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable
from typing import Optional

from hookonce._generated.packs import PACKS
from hookonce._project import keys
from hookonce._project.checker import Checker, Table, hint_for, quoted
from hookonce._rules.arguments import is_option
from hookonce.paths import Patterns
from hookonce.shell._model import plain_name_of

Reader = Callable[[str], Optional[bytes]]
PATH_KEYS = ("read", "write", "delete", "input_files")
EXPRESSION_KEYS = ("text", "prompt", "input")
NEED_A_COMMAND = ("unless", "input", "input_from", "input_files")
ONLY_NARROW = {"branch", "agents"}


class RuleChecker(Checker):
    def rule_file(self, agents: list[str] | None = None) -> list[Table]:
        """The rules of a file that holds nothing else."""
        top = self._parsed()
        self._check_version(top)
        for key in (key for key in top if key in keys.TOP_KEYS.keys() - keys.RULE_FILE_KEYS):
            raise self._error([key], f"`{key}` belongs in hookonce.toml. This file only holds rules")
        top = self._values([], top, keys.RULE_FILE_KEYS)
        excuses = [self._words(["unless"], text) for text in top.get("unless", [])]
        rules = self._own_rules(top, agents)
        for rule in (rule for rule in rules if "command" in rule and excuses):
            rule["unless"] = rule.get("unless", []) + excuses
        return rules

    def source(self) -> object:
        """The address that `hookonce add` copied it from, if any."""
        source = self._parsed().get("source")
        return source.get("url") if isinstance(source, dict) else None

    def all_rules(
        self, top: Table, agents: list[str], taken: list[Table], read: Reader, is_committed: bool
    ) -> list[Table]:
        """Its own and the included. `taken` are those that it only adds to."""
        if len(top.get("include", [])) > keys.MOST_INCLUDED:
            raise self._error(["include"], f"it includes too many files: the limit is {keys.MOST_INCLUDED}")
        paths = {self._included_path(name, is_committed): name for name in top.get("include", [])}
        included = []
        for path, name in paths.items():
            if (content := read(path)) is None:
                raise self._error(["include"], f"there is no file {path}", name)
            included += RuleChecker(path, content).rule_file()
        for name in (name for name in top.get("skip", []) if name not in {rule["name"] for rule in included}):
            hint = hint_for(name, [rule["name"] for rule in included][:50]) if included else "Remove it"
            hint = "It belongs in `skip` of [hooks.guard]" if name.partition("-")[0] in PACKS else hint
            raise self._error(["skip"], f"no included file has a rule {quoted(name)}. {hint}", name)
        rules = self._own_rules(top, agents) + [rule for rule in included if rule["name"] not in top.get("skip", [])]
        if len(rules) + len(taken) > keys.MOST_RULES:
            raise self._error(["rules"], f"it has too many rules: the limit is {keys.MOST_RULES}")
        self._check_distinct(top, [*taken, *rules])
        return rules

    def _check_distinct(self, top: Table, rules: list[Table]) -> None:
        first_by_name: dict[str, Table] = {}
        for rule in rules:
            name, first = rule["name"], first_by_name.setdefault(rule["name"], rule)
            if first is not rule:
                at = ["rules", name] if name in top.get("rules", {}) else ["include"]
                raise self._error(at, f"{first['file']} and {rule['file']} both have a rule `{name}`. Rename one")

    def _included_path(self, name: str, is_committed: bool) -> str:
        path = name.replace("\\", "/")
        if is_committed and (re.match(r"[/~]|\w:", path) or ".." in path.split("/")):
            raise self._error(["include"], f"{quoted(name)} is outside the project, so a clone would lack it", name)
        if "*" in path or "://" in path:
            how = "Copy a repository's rules with `hookonce add`" if "://" in path else "Name each file"
            raise self._error(["include"], f"{quoted(name)} is not one file's path. {how}", name)
        return os.path.normpath(os.path.join(os.path.dirname(self._path), os.path.expanduser(path)))

    def _own_rules(self, top: Table, agents: list[str] | None) -> list[Table]:
        if len(top.get("rules", {})) > keys.MOST_RULES:
            raise self._error(["rules"], f"it has too many rules: the limit is {keys.MOST_RULES}")
        return [self._rule(["rules", name], table, agents) for name, table in top.get("rules", {}).items()]

    def _rule(self, at: list[str], given: object, agents: list[str] | None) -> Table:
        self._check_name(at, "rule")
        if not isinstance(given, dict):
            raise self._error(at, f"`{at[-1]}` must be a table. Start a rule with a line such as [rules.pnpm]")
        table = self._values(at, given, keys.RULE_KEYS)
        action = self._action(at, table)
        self._check_conditions(at, table)
        self._check_agents_and_tools(at, table, agents)
        rule = {"name": at[-1], "file": self._path, "action": action, "says": table.pop(action), **table}
        for key in ("command", "input_from"):
            rule.update({key: [self._command([*at, key], text) for text in table[key]]} if key in table else {})
        if "unless" in table:
            rule["unless"] = [self._words([*at, "unless"], text) for text in table["unless"]]
        for key in table.keys() & set(PATH_KEYS):
            rule[key] = [self._pattern([*at, key], text) for text in table[key]]
        if pieces := {_plain_piece(line) for key in PATH_KEYS[:3] for line in rule.get(key, []) if line[0] != "!"}:
            rule["pieces"] = sorted(pieces)
        for key in EXPRESSION_KEYS:
            for text in table.get(key, []):
                self._check_expression([*at, key], text)
        for key in keys.EXAMPLES:
            for example in (each for each in table.get(key, []) if isinstance(each, dict)):
                self._check_example([*at, key], example)
        return {"pieces": [], **rule} if rule.keys() & set(PATH_KEYS[:3]) else rule

    def _action(self, at: list[str], table: Table) -> str:
        actions = [action for action in keys.ANSWERS if action in table]
        if not actions:
            raise self._error(
                at, f'`{at[-1]}` has no answer. Add one of {", ".join(keys.ANSWERS)}, as in block = "Why."'
            )
        if len(actions) > 1:
            raise self._error([*at, actions[1]], f"`{at[-1]}` has both `{actions[0]}` and `{actions[1]}`. Keep one")
        if not table[actions[0]].strip():
            raise self._error([*at, actions[0]], f"`{actions[0]}` is empty. Say why, and what to do instead")
        return actions[0]

    def _check_conditions(self, at: list[str], table: Table) -> None:
        conditions = [key for key in table if key in keys.CONDITIONS]
        for key in conditions:
            if (not table[key] and key != "unless") or not all(text.strip() for text in table[key]):
                raise self._error([*at, key], f"`{key}` is empty. Fill it in, or remove the line")
            if key in NEED_A_COMMAND and "command" not in table:
                raise self._error([*at, key], f"`{key}` is about a command, and `{at[-1]}` has no `command`")
        if set(conditions) <= ONLY_NARROW:
            why = f"`{at[-1]}` would hold for every call. Add a condition such as `command`, `write` or `tools`"
            raise self._error(at, why)

    def _words(self, at: list[str], text: str) -> list[str]:
        """As a shell parts them, but a backslash is a letter, as on Windows."""
        reader = shlex.shlex(text, posix=True)
        reader.whitespace_split, reader.escape, reader.commenters = True, "", ""
        reader.whitespace = "".join(filter(str.isspace, text))  # a pasted no-break space too
        try:
            words = list(reader)
        except ValueError:
            raise self._error(at, f"{quoted(text)} has a quote that is never closed", text) from None
        if not words or not all(words):
            raise self._error(at, f"{quoted(text)} has an empty word", text)
        for word in words:
            if len({is_option(each) for each in word.removeprefix("!").split("|") if each}) > 1:
                raise self._error(at, f"{quoted(word)} mixes options and operands. Make a list of two", text)
        if at[-1] == "unless" and len(words) > 1 + is_option(words[0]):
            raise self._error(at, f'{quoted(text)} is several words. `unless` takes a list, as in ["-g", "-n"]', text)
        return words

    def _command(self, at: list[str], text: str) -> list[str]:
        name, *words = self._words(at, text)
        return ["|".join(map(plain_name_of, name.split("|"))), *words]

    def _pattern(self, at: list[str], text: str) -> str:
        line = re.sub(r"\A(!?)\./(?=.)", r"\1/", text.strip())
        line = re.sub(r"\A(!?)\./?\Z", r"\1/**", line)
        if "\n" in line:
            raise self._error(at, f"{quoted(text)} has several lines. Make a list of them")
        try:
            Patterns([line], os.path.dirname(self._path))
        except ValueError as error:
            raise self._error(at, str(error), text) from None
        return line

    def _check_expression(self, at: list[str], text: str) -> None:
        try:
            re.compile(text)
        except (re.error, RecursionError, OverflowError) as error:
            raise self._error(at, f"{quoted(text)} is no regular expression: {error}", text) from None

    def _check_example(self, at: list[str], example: Table) -> None:
        self._values(at, example, keys.EXAMPLE_KEYS)
        if len(example.keys() & keys.EXAMPLE_CALLS) != 1:
            raise self._error(at, f"an example in braces takes exactly one of: {', '.join(keys.EXAMPLE_CALLS)}")
        if "text" in example and "write" not in example:
            raise self._error(at, "in an example, `text` goes with `write`")


def _plain_piece(line: str) -> str:
    """Its first plain text, which every path that it matches has too."""
    pieces = re.split(r"\[.*|\\.?|/?\*\*+/?|[*?]", line.removesuffix("/.").removeprefix("~/").casefold())
    return next((piece.lstrip("/") for piece in pieces if piece.strip("/")), "")
