"""Working out PowerShell's expressions, and turning them into a command's arguments."""

from __future__ import annotations

from hookonce.shell._expand import BREAK, GAP
from hookonce.shell._limits import STEPS_PER_WORD
from hookonce.shell._model import Redirect, Word
from hookonce.shell._windows._parameters import Method, Parameter, PowerShellProgram
from hookonce.shell._windows._ps_builtins import PsBuiltins
from hookonce.shell._windows._ps_state import array_of, is_one_gap, items_of, text_of, variable_key
from hookonce.shell._windows_tools._command_line import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program
    from hookonce.shell._scanner import Node

KEEPING_CASTS = ("string", "array", "object", "scriptblock", "hashtable", "ordered", "pscustomobject", "uri")
PROVIDER_NAMES = ("filesystem::", "microsoft.powershell.core\\filesystem::")
CHANGING_METHODS = (".add", ".addrange", ".insert", ".set", ".setvalue", ".set_item", ".push", ".enqueue")


class PsEvaluator(PsBuiltins):
    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget, found)
        self._uncalled: dict[Node, None] = {}

    def _captured(self, statement: Node) -> str:
        raise NotImplementedError

    def _invoked(self, written: str, program: Program, target: str) -> str:
        """What a .NET method gives, after following what it starts."""
        raise NotImplementedError

    def _evaluate(self, node: Node) -> str:
        kind, written = node.kind, node.text
        if kind == "text":
            return written
        self.budget.spend(STEPS_PER_WORD)
        if kind in ("variable", "splat"):
            if node.name[1:2] == ":":  # `${C:\notes}` is that file's content
                self._record_file(Redirect("", "<", self.word_of(node.name)))
            return self._read_variable(node.name, written)
        if kind == "block":
            mark = self.gap(written)
            self._blocks[mark], self._uncalled[node] = node, None
            return mark
        with self.budget:
            if kind == "group":
                value = self._captured(node.children[0])
                return array_of(items_of(value)) if node.name == "@" else value
            if kind == "table":
                values = list(map(self._captured, node.children))
                return self._new_table(written, dict(zip(map(str.lower, values[::2]), values[1::2])))
            return self._combined(node, list(map(self._evaluate, node.children)))

    def _record_file(self, redirect: Redirect) -> None:
        program = PowerShellProgram([], self._folder())
        self._record(program)
        program.redirects.append(redirect)

    def _combined(self, node: Node, values: list[str]) -> str:
        kind, written = node.kind, node.text
        if kind == "string":
            return "".join(map(text_of, values))
        if kind == "array":
            return array_of(values)
        if kind == "type":
            return f"[{node.name}]"
        if kind == "operation":
            return self._operation(written, set(node.name.split()), values)
        if kind == "member" and node.children[0].kind != "type":
            return self._property(written, values[0], values[1].lower())
        if kind == "index":
            return self._item(written, *values)
        if kind == "call":
            return self._call_method(node, *values)
        cast = node.children[0].name.lower().rpartition(".")[2] if kind == "cast" else ""
        if cast in ("directoryinfo", "fileinfo"):
            return self._mapped(written, values[1], lambda each: self.located(self.word_of(each)))
        if cast == "void":
            return BREAK
        if kind == "step" or cast == "ref":
            self._forget(node.children[-1])
        return values[1] if cast in KEEPING_CASTS else self._derived(written, kind, *values)

    def _item(self, written: str, value: str, index: str) -> str:
        if value in self._tables:
            return self._property(written, value, index.lower())
        if BREAK in value:
            items = items_of(value)
            is_known = index.isdecimal() and len(index) < 9 and int(index) < len(items) and GAP not in value
            return items[int(index)] if is_known else self._any_item(written, value)
        is_output = is_one_gap(value) and self.word_of(value).gaps[0].sources
        return value if is_output else self._derived(written, "[]", value)

    def _call_method(self, node: Node, target: str, member: str, *arguments: str) -> str:
        owner = node.children[0]
        is_static = owner.kind == "type" or node.text.startswith("::", len(owner.text))
        words = [self._as_word(each.text, value) for each, value in zip(node.children[2:], arguments)]
        name = self.word_of(f"{text_of(target)}::{text_of(member)}" if is_static else "." + text_of(member))
        program = PowerShellProgram([Method(name), *words], self._folder())
        program.span = node.span
        self._record(program)
        program.stdin = None if is_static else self.word_of(self._any_item(owner.text, target))
        if program.plain_name in CHANGING_METHODS:
            self._forget(owner)
        return self._invoked(node.text, program, target)

    def _forget(self, target: Node) -> None:
        while target.kind in ("member", "index", "cast"):
            target = target.children[-1 if target.kind == "cast" else 0]
        if target.kind == "variable":
            self.variables[variable_key(target.name)] = self.gap(target.text)

    def _assign(self, target: Node, operator: str, value: str) -> None:
        if operator != "=":
            value = self._operation(target.text, {operator[:-1]}, [self._evaluate(target), value])
        while target.kind == "cast":
            self._evaluate(target.children[0])
            value = array_of(items_of(value)) if "[]" in target.children[0].text else value
            target = target.children[1]
        if target.kind == "variable":
            if target.name[1:2] == ":":
                self._record_file(Redirect("", ">", self.word_of(target.name)))
            self._set_variable(target.name, value)
        elif target.kind == "array":
            for index, each in enumerate(target.children):
                self._assign(
                    each, "=", self._item(each.text, value, str(index) if each is not target.children[-1] else "")
                )
        elif target.kind in ("member", "index"):
            owner = target.children[0]
            before, key = map(self._evaluate, target.children)
            self._forget(owner)
            if before in self._tables and owner.kind == "variable" and GAP not in key:
                self._set_variable(
                    owner.name, self._new_table(owner.text, {**self._tables[before], key.lower(): value})
                )

    def _with_home(self, value: str) -> str:
        """And without the name of the file system's provider."""
        items = [self._home("~") + each[1:] if each[:2] in ("~", "~/", "~\\") else each for each in items_of(value)]
        items = [each.partition("::")[2] if each[:48].lower().startswith(PROVIDER_NAMES) else each for each in items]
        return array_of(items) if BREAK in value else items[0]

    def _words(self, elements: Sequence[Node], is_native: bool) -> list[Word]:
        words: list[Word] = []
        for element in elements:
            more = self._words_of(element, is_native)
            if len(more) == 1:
                more[0].span = element.span
            words += more
        return words

    def _words_of(self, element: Node, is_native: bool) -> list[Word]:
        if element.kind == "verbatim":
            return split_line(self.word_of(self._with_percents_filled(element.text)))
        if element.kind == "parameter":
            joined = self._words(element.children, is_native)
            if is_native and joined:
                return [Word(element.name, joined[0]), *joined[1:]]
            return [Parameter(element.name), *joined]
        value = self._with_home(self._evaluate(element))
        if element.kind == "splat" and value in self._tables:
            pairs = [(self.word_of(key), self._with_home(each)) for key, each in self._tables[value].items()]
            return [word for key, each in pairs for word in (Parameter("-", key, ":"), self._as_word(key, each))]
        if element.kind == "splat" or is_native:
            return [self.word_of(item) for item in items_of(value) if item or element.kind == "string"]
        return [] if element.text == "--" else [self._as_word(element.text, value)]
