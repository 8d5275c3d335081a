"""Turning cmd's words into arguments: `%NAME%`, `!NAME!`, a loop's `%i`, carets and quotes."""

from __future__ import annotations

from hookonce.shell._builtins import FOLDER
from hookonce.shell._expand import GAP
from hookonce.shell._windows._cmd_parser import CMD_DELIMITERS, LONGEST_VARIABLE
from hookonce.shell._windows._process import ENV, WindowsFollower
from hookonce.shell._windows_tools._command_line import split_line
from hookonce.shell._windows_tools._programs import CMD_BUILTINS, SWITCH_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program, Word

# A loop's variable is kept under this and its letter.
LOOP = "%"
STEPS_PER_LETTER = 8  # what a variable brings in is read again, a letter at a time
MODIFIERS = "fdpnxsatzFDPNXSATZ"


class CmdExpander(WindowsFollower):
    def __init__(self, budget: Budget, found: list[Program]) -> None:
        super().__init__(budget, found)
        self._at_line_start: dict[str, str] = {}

    def _spelled(self, name: str) -> str:
        return f"%{name[len(ENV) :]}%" if name.startswith(ENV) else name if name.startswith(LOOP) else "%CD%"

    def _expanded(self, text: str) -> str:
        pieces, at = [], 0
        for start in [index for index, letter in enumerate(text) if letter in "%!"]:
            found = self._reference(_as_far_as_closed(text, start)) if start >= at else None
            if found is not None:
                self.budget.spend(STEPS_PER_LETTER * len(found[1]))
                pieces += [text[at:start], found[1]]
                at = start + found[0]
        return "".join(pieces) + text[at:]

    def _reference(self, text: str) -> tuple[int, str] | None:
        """The length and the value of the variable that the text starts with."""
        sign = "%%" if text.startswith("%%") else text[0]
        inner, closing, _ = text[len(sign) :].partition(sign)
        name, _, edit = inner.partition(":")
        is_name = bool(closing and name) and name[0] != "~" and not any(letter in name for letter in ' "\\/' + GAP)
        is_set = is_name and (ENV + name.upper() in self.variables or name.upper() == "CD")
        counter = None if is_set or sign == "!" else self._counter(text[len(sign) :])
        if counter is not None:
            return len(sign) + counter[0], counter[1]
        if not is_name or (sign == "!" and not (is_set or name.isidentifier())):
            return None
        written = sign + inner + sign
        # `%X%` is filled in before any of its line runs. A value that the line sets is what its author meant.
        key = FOLDER if name.upper() == "CD" else ENV + name.upper()
        has_changed = sign == "%" and self.variables.get(key) != self._at_line_start.get(key)
        moments = [self.variables, self._at_line_start] if has_changed else [self.variables]
        return len(written), self.one_of(written, [self._variable_at(each, name, edit, written) for each in moments])

    def _variable_at(self, variables: dict[str, str], name: str, edit: str, written: str) -> str:
        value = self._current_folder(variables) if name.upper() == "CD" else variables.get(ENV + name.upper())
        old, equals, new = edit.partition("=")
        if value is None or (edit and (GAP in value or not (old and equals) or old[0] in "~*")):
            return self.gap(written)
        self.budget.spend(len(value) * len(new))
        return value.replace(old, new) if edit else value

    def _counter(self, text: str) -> tuple[int, str] | None:
        """A loop's variable or a batch file's argument, after the percent sign: `i`, `~nxi`, `~dp0`."""
        most = len(text) - len(text[1:].lstrip(MODIFIERS)) if text.startswith("~") else 0
        for end in range(min(most, len(text) - 1), -1, -1):
            value, modifiers = self.variables.get(LOOP + text[end]), text[1:end].lower()
            if value is None:
                continue
            value = value.replace('"', "") if end else value
            if modifiers == "dp":
                return end + 1, value + "\\..\\"
            is_same_file = modifiers in ("", "f", "s", "fs", "dpnx") or (modifiers == "nx" and "\\" not in value)
            return end + 1, value if is_same_file else self.gap("%" + text[: end + 1])
        is_argument = text[most : most + 1] in tuple("0123456789*") and not text[most + 1 : most + 2].isdigit()
        return (most + 1, self.gap("%" + text[: most + 1])) if is_argument else None

    def _arguments(self, name: str, text: str) -> list[Word]:
        """What the program with this name makes of the text."""
        if name not in CMD_BUILTINS or name in ("echo", "set", "start", "call"):
            return split_line(self.word_of(text), has_escapes=name not in SWITCH_TOOLS)
        words = split_line(self.word_of(text), CMD_DELIMITERS, has_escapes=False)
        return [each for word in words for each in self._with_switches_apart(name, word)]

    def _with_switches_apart(self, name: str, word: Word) -> list[Word]:
        """`/s/q` is two, and so is `build/s` for the commands that delete."""
        path, *switches = self.marked(word).split("/")
        is_deleting = name in ("rd", "rmdir", "del", "erase") and set(switches) <= set("sqfSQF")
        if not switches or not (
            is_deleting or (not path and all(len(each.partition(":")[0]) < 4 for each in switches))
        ):
            return [word]
        return [self.word_of(each) for each in [path, *("/" + switch for switch in switches)] if each]


def without_carets(text: str) -> str:
    letters = []
    is_quoted = is_escaped = False
    for letter in text.replace("^\r\n", "").replace("^\n", ""):
        if letter != "^" or is_quoted or is_escaped:
            letters.append(letter)
        is_quoted ^= letter == '"' and not is_escaped
        is_escaped = letter == "^" and not is_quoted and not is_escaped
    return "".join(letters)


def _as_far_as_closed(text: str, start: int) -> str:
    """The text from a percent sign or an exclamation mark on, at least up to the next one."""
    return text[start : max(start + LONGEST_VARIABLE, text.find(text[start], start + 2) + 2)]
