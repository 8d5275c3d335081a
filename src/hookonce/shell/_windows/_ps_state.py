"""PowerShell's values and variables, as far as the text tells.

A value is marked text, as in `_expand`. An array has a break after each item. A script block or a hash table is a gap,
under whose mark its content is kept.
"""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER
from hookonce.shell._expand import BREAK, GAP
from hookonce.shell._model import Gap, Word
from hookonce.shell._windows._parameters import Method, PowerShellProgram
from hookonce.shell._windows._process import ENV, WindowsFollower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program
    from hookonce.shell._scanner import Node

SCOPES = ("global", "script", "local", "private", "using", "variable")
CONSTANTS = {"true": "True", "false": "False", "null": ""}


def items_of(value: str) -> list[str]:
    return [item for item in value.split(BREAK) if item] if BREAK in value else [value]


def array_of(items: Iterable[str]) -> str:
    return BREAK.join(items) + BREAK


def text_of(value: str) -> str:
    return " ".join(items_of(value))


def is_one_gap(value: str) -> bool:
    return value.count(GAP) == 2 and value[0] == value[-1] == GAP


def variable_key(name: str) -> str:
    scope, colon, rest = name.lower().partition(":")
    if colon and scope == "env":
        return ENV + rest.lstrip("\\/").upper()
    key = rest if colon and scope in SCOPES else name.lower()
    return "_" if key == "psitem" else key


class PsState(WindowsFollower):
    program_type = PowerShellProgram

    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget, found)
        self._blocks: dict[str, Node] = {}
        self._tables: dict[str, dict[str, str]] = {}
        self._arrays: dict[str, str] = {}

    def _spelled(self, name: str) -> str:
        return "$PWD" if name == FOLDER else "$" + name

    def _home(self, written: str) -> str:
        return self.variables.get(ENV + "USERPROFILE") or self.variables.get(ENV + "HOME") or self.gap(written)

    def _read_variable(self, name: str, written: str) -> str:
        key = variable_key(name)
        if key in CONSTANTS:
            return CONSTANTS[key]
        if key in self.variables:
            self.budget.spend(len(self.variables[key]))
            return self.variables[key]
        if key == "profile":
            return self.gap(written) + "\\profile.ps1"
        if key == "pwd":
            return self._current_folder(self.variables)
        return self._home(written) if key == "home" else self.gap(written)

    def _set_variable(self, name: str, value: str) -> None:
        key = variable_key(name)
        self.variables[key] = text_of(value) if key.startswith(ENV) else value

    def _new_table(self, written: str, entries: dict[str, str]) -> str:
        self.budget.spend(len(entries))
        mark = self._derived(written, "@{}", *entries.values())
        self._tables[mark] = entries
        return mark

    def _derived(self, written: str, operator: str, *operands: str) -> str:
        """What an operator makes is not known, but it is known whose output went into it."""
        words = [self.word_of(text_of(operand)) for operand in operands if GAP in operand]
        if not any(gap.sources or gap.choices for word in words for gap in word.gaps):
            return self.gap(written)
        return self.gap(written, [PowerShellProgram([Method(operator), *words], self._folder())])

    def _mapped(self, written: str, value: str, change: Callable[[str], str]) -> str:
        """Each item changed, in each of its choices."""
        changed = [
            self.one_of(written, [change(self.marked(each)) for each in self.values_of(self.word_of(item))])
            for item in items_of(value)
        ]
        return array_of(changed) if BREAK in value else changed[0]

    def _any_item(self, written: str, value: str) -> str:
        items = items_of(value)
        return items[0] if len(items) == 1 else self.one_of(written, items or [""])

    def _as_word(self, written: str, value: str) -> Word:
        """An array is one argument of a cmdlet, with its items as the choices."""
        items = items_of(value)
        if len(items) < 2:
            return self.word_of("".join(items))
        choices = [each for item in items for each in self.values_of(self.word_of(item))]
        word = Word(Gap(str(self.word_of(written)), choices=choices))
        self._arrays[self.marked(word)] = value
        return word

    def _value_of(self, word: Word | None) -> str:
        mark = self.marked(word or Word())
        return self._arrays.get(mark, mark)
