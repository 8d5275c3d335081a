"""Turning words into arguments, as far as the text tells: braces, tildes, variables and splitting.

Values are strings with *marks* in them. A mark is a lone surrogate, which no text has, so it survives being stored,
joined and parsed again: a gap inside `bash -c "rm $x"` is still that gap.
"""

from __future__ import annotations

from hookonce.shell._choices import Numbers, every_value
from hookonce.shell._limits import STEPS_PER_WORD
from hookonce.shell._model import MOST_VALUES, Gap, Word
from hookonce.shell._scanner import NAME_LETTERS, is_variable_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hookonce.shell._limits import Budget
    from hookonce.shell._model import Program
    from hookonce.shell._scanner import Node

GAP = "\ud800"  # on both sides of a gap's number
BREAK = "\ud801"  # between arguments, and between the items of an array
KEEP = "\ud802"  # quotes were here, so an empty argument stays
OPEN, COMMA, CLOSE, TILDE = "\ud803", "\ud804", "\ud805", "\ud806"  # these characters, outside quotes
MARK_SYNTAX = str.maketrans("{,}~", OPEN + COMMA + CLOSE + TILDE)
UNMARK_SYNTAX = str.maketrans(OPEN + COMMA + CLOSE + TILDE, "{,}~", KEEP)
BREAK_AT_BLANKS = str.maketrans(" \t\n", BREAK * 3)


def without_marks(text: str) -> str:
    return text if text.isascii() else text.translate(dict.fromkeys(range(ord(GAP), ord(TILDE) + 1), "\ufffd"))


class Expander:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.variables: dict[str, str] = {}
        self._gaps: list[Gap] = []
        self._marks: dict[Gap, str] = {}
        self._choices: dict[tuple[str, ...], str] = {}

    def substitute(self, node: Node) -> str:
        """The value of a command or process substitution."""
        raise NotImplementedError

    def gap(self, text: str, sources: Sequence[Program] = ()) -> str:
        return self.marked(Word(Gap(str(self.word_of(text)), sources)))

    def one_of(self, text: str, values: Iterable[str]) -> str:
        """A value that is any of these. Equal choices give equal values, so that a loop can be seen to settle."""
        choices: dict[str, Word] = {}
        for value in dict.fromkeys(values):
            choices.update({self.marked(each): each for each in self._paid(self.word_of(value).values())})
        key = tuple(sorted(choices))
        if len(key) == 1:
            return key[0]
        if not key or any(BREAK in value for value in key):
            return self.gap(text)
        if key not in self._choices:
            self._choices[key] = self.marked(Word(Gap(str(self.word_of(text)), choices=list(choices.values()))))
        return self._choices[key]

    def values_of(self, word: Word) -> list[Word]:
        return self._paid(every_value(word, self.budget))

    def _paid(self, values: list[Word]) -> list[Word]:
        self.budget.spend(sum(map(len, values)) + STEPS_PER_WORD * len(values))
        return values

    def marked(self, word: Word) -> str:
        for gap in word.gaps:
            if gap not in self._marks:
                self._marks[gap] = f"{GAP}{len(self._gaps)}{GAP}"
                self._gaps.append(gap)
        return "".join([part if isinstance(part, str) else self._marks[part] for part in word.parts])

    def word_of(self, value: str) -> Word:
        pieces = value.split(GAP)
        parts = [self._gap_at(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
        self.budget.spend(STEPS_PER_WORD + sum([len(part if isinstance(part, str) else part.text) for part in parts]))
        return Word(*parts)

    def _gap_at(self, number: str) -> Gap:
        # Parsing again may have cut a mark in two.
        is_whole = number.isascii() and number.isdigit() and len(number) < 10 and int(number) < len(self._gaps)
        return self._gaps[int(number)] if is_whole else Gap("$?")

    def arguments(self, word: Node) -> list[Word]:
        value = self._joined(word.children, is_quoted=False, splits=True)
        fields = [field for each in self._braces(value) for field in self._tilde(each).split(BREAK) if field]
        words = [self.word_of(field.translate(UNMARK_SYNTAX)) for field in fields]
        if len(words) == 1:
            words[0].span = word.span
        return words

    def value(self, word: Node) -> str:
        """As one string, the way that an assignment expands. Only an array has breaks in it."""
        value = self._tilde(self._joined(word.children, is_quoted=False, splits=False)).translate(UNMARK_SYNTAX)
        return value if any(part.kind == "array" for part in word.children) else value.replace(BREAK, " ")

    def lookup(self, name: str) -> str:
        return self.variables[name] if name in self.variables else self.gap("$" + name)

    def _joined(self, parts: Sequence[Node], is_quoted: bool, splits: bool) -> str:
        pieces = []
        for part in parts:
            if part.kind == "text":
                piece = part.text.translate(MARK_SYNTAX)
            elif part.kind == "quoted":
                piece = KEEP + part.text
            elif part.kind == "double":
                piece = self._joined(part.children, is_quoted=True, splits=False)
                is_empty_list = not piece and any("@" in each.text for each in part.children)
                piece = "" if is_empty_list else KEEP + piece.replace(BREAK, BREAK + KEEP)
            elif part.kind == "array":
                piece = BREAK.join([self.marked(each) for word in part.children for each in self.arguments(word)])
            else:
                with self.budget:
                    piece = self._expansion(part, is_quoted, splits)
            self.budget.spend(len(piece) + 1)
            pieces.append(piece)
        return "".join(pieces)

    def _expansion(self, part: Node, is_quoted: bool, splits: bool) -> str:
        if part.kind == "arithmetic":
            self.forget_counters(self._joined(part.children, is_quoted=True, splits=False))
            return self.gap(part.text)
        value = self._variable(part, is_quoted) if part.kind == "variable" else self.substitute(part)
        if not splits:
            return value
        # What the splitting gives is not known if IFS was set, or if only some of the choices have blanks.
        gaps = self.word_of(value).gaps
        self.budget.spend(sum([len(gap.choices) for gap in gaps]))
        if "IFS" in self.variables and not gaps:
            return self.gap(part.text)
        if any(len(choice.split()) > 1 for gap in gaps for choice in gap.choices if choice.is_known):
            return self.gap(part.text)
        return value.translate(BREAK_AT_BLANKS)

    def forget_counters(self, arithmetic: str) -> None:
        if "=" in arithmetic or "++" in arithmetic or "--" in arithmetic:
            for name in "".join([letter if letter in NAME_LETTERS else " " for letter in arithmetic]).split():
                if is_variable_name(name):
                    self.variables.pop(name, None)

    def _variable(self, part: Node, is_quoted: bool) -> str:
        before = self.variables.get("@" if part.name == "*" or part.name.isdigit() else part.name)
        rest = self._joined(part.children, is_quoted, splits=False).replace(KEEP, "")
        items = None if before is None else before.split(BREAK)
        self.budget.spend(len(before or ""))
        if before is not None and (rest == "[@]" or (part.name == "@" and not rest)):
            return before
        if items is not None and (rest == "[*]" or (part.name == "*" and not rest)):
            return " ".join(items)
        value = None if items is None or part.name in "@*" else items[0]
        if items is not None and part.name.isdigit():
            index = int(part.name[:9]) - 1
            # An unknown word among the arguments may be any number of them.
            is_known = index >= 0 and GAP not in "".join(items[: min(index, len(items) - 1)])
            value = "".join(items[index : index + 1]) if is_known else None
            if index >= len(items) and GAP in items[-1]:
                value = None
        operator = rest.removeprefix(":")[:1]
        if not rest or operator == "?":
            return self.gap(part.text) if value is None else value
        if operator in ("-", "="):
            default = self._tilde(rest.removeprefix(":")[1:]).translate(UNMARK_SYNTAX)
            if value is None or (value.startswith(GAP) and not self.word_of(value).gaps[0].sources):
                value = self.one_of(part.text, [default, self.gap("$" + part.name) if value is None else value])
            elif not value and rest[0] == ":":
                value = default
            if operator == "=":
                self.variables[part.name] = value
            return value
        if value is not None and rest[0] in "%#":
            return self._trimmed(part.text, value, rest.translate(UNMARK_SYNTAX))
        return self.gap(part.text)

    def _trimmed(self, text: str, value: str, operation: str) -> str:
        """`${x%suffix}` and `${x#prefix}`, where that is plain text."""
        affix = operation[2:] if operation[:2] in ("%%", "##") else operation[1:]
        values = self.values_of(self.word_of(value))
        if any(letter in affix for letter in "*?[(" + GAP) or not all(each.is_known for each in values):
            return self.gap(text)
        trim = str.removesuffix if operation[0] == "%" else str.removeprefix
        return self.one_of(text, [str(trim(each, affix)) for each in values])

    def _tilde(self, value: str) -> str:
        if TILDE not in value:
            return value
        name, equals, rest = value.partition("=")
        if not (equals and is_variable_name(name)):
            name, equals, rest = "", "", value
        user, slash, path = rest.partition("/")
        if not user.startswith(TILDE) or KEEP in user or GAP in user:
            return value
        home = self.variables.get({"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user[1:], ""))
        return name + equals + KEEP + (self.gap(user.translate(UNMARK_SYNTAX)) if home is None else home) + slash + path

    def _braces(self, value: str) -> list[str]:
        if OPEN not in value:
            return [value]
        done, waiting = [], [value]
        while waiting:
            value = waiting.pop()
            self.budget.spend(len(value) + STEPS_PER_WORD)
            found = self._first_braces(value)
            if found is None:
                done.append(value)
            else:
                start, end, items = found
                self.budget.spend(len(value) * len(items))
                waiting += [value[:start] + item + value[end:] for item in reversed(items)]
        return done

    def _first_braces(self, value: str) -> tuple[int, int, list[str]] | None:
        """The leftmost braces that expand: their start, their end and their items."""
        first: list[int] = []
        unclosed: list[list[int]] = []
        for index, letter in enumerate(value):
            if letter == OPEN:
                unclosed.append([index])
            elif letter == COMMA and unclosed:
                unclosed[-1].append(index)
            elif letter == CLOSE and unclosed:
                cuts = [*unclosed.pop(), index]
                expands = len(cuts) > 2 or (index - cuts[0] < 40 and _range_in(value[cuts[0] + 1 : index]))
                if expands and (not first or cuts[0] < first[0]):
                    first = cuts
        if not first:
            return None
        items = [value[start + 1 : end] for start, end in zip(first, first[1:])]
        if len(items) == 1:
            steps = _range_in(items[0]) or []
            items = steps if len(steps) <= MOST_VALUES else [self.marked(Word(Numbers("{" + items[0] + "}")))]
        return first[0], first[-1] + 1, items


def _range_in(text: str) -> list[str] | None:
    """The items of `1..5`, `01..10..2` or `a..e`, cut off once they are too many."""
    bounds = text.split("..")
    if len(bounds) not in (2, 3) or not text.isascii():
        return None
    first, last, stride = (*bounds, "1")[:3]
    are_letters = len(first) == len(last) == 1 and (first + last).isalpha()
    if not all(each.removeprefix("-").isdigit() for each in ([stride] if are_letters else [first, last, stride])):
        return None
    start, end = (ord(first), ord(last)) if are_letters else (int(first), int(last))
    direction = 1 if start <= end else -1
    numbers = range(start, end + direction, direction * (abs(int(stride)) or 1))[: MOST_VALUES + 1]
    is_padded = any(len(each.lstrip("-")) > 1 and each.lstrip("-")[0] == "0" for each in (first, last))
    width = max(len(first), len(last)) * is_padded
    return [chr(number) if are_letters else str(number).zfill(width) for number in numbers]
