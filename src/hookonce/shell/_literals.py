"""The strings and lists that are written out in code of Python, JavaScript, Perl and their like."""

from __future__ import annotations

from hookonce.shell._decoders import from_base64
from hookonce.shell._model import Gap, Word
from hookonce.shell._scanner import NAME_LETTERS, unescaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._limits import Budget

HOME, COMPUTED = Gap("${HOME}"), Gap("${computed}")
HOME_ENDINGS = ("Path.home", "homedir", "Dir.home", "'HOME", '"HOME', "{HOME", ".HOME", "user('~", 'user("~')
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
# Calls whose result stands for their argument, and those that decode it.
KEEPING_CALLS = ("Path", "split", "str", "String", "resolve", "abspath", "realpath", "c", "Pathname")
EXPANDING_CALLS = ("expanduser", "expand_path", "glob", "expand")
DECODING_CALLS = ("b64decode", "atob", "decode_base64", "base64_decode", "decode64")
INTERPOLATIONS = {"node": "${", "ruby": "#{", "python": "{"}
JOINING = {"perl": ".", "php": ".", "lua": "..", "osascript": "&", "awk": ""}
LONGEST_OPERAND = 200


class Literals:
    """Reads from `at`, and moves it on. A value is a string with gaps, or a list of those."""

    def __init__(self, code: str, language: str, budget: Budget) -> None:
        self.code = code
        self.language = language
        self.budget = budget
        self.variables: dict[str, Word | list[Word]] = {}
        self.at = 0

    def take(self, text: str) -> bool:
        self.skip_blanks()
        is_there = self.code.startswith(text, self.at)
        self.at += len(text) * is_there
        return is_there

    def skip_blanks(self) -> None:
        while self.code[self.at : self.at + 1].isspace():
            self.budget.spend(1)
            self.at += 1

    def values(self) -> list[Word | list[Word]]:
        """Those with commas between them, up to one that has a name of its own."""
        values = []
        while (value := self.value()) is not None:
            values.append(value)
            if not self.take(","):
                break
        return values

    def value(self) -> Word | list[Word] | None:
        joining = JOINING.get(self.language, "+")
        with self.budget:
            first = self._operand()
            if first is None:
                return None
            rest: list[Word | list[Word]] = []
            while (is_path := self.language == "python" and self.take("/")) or self.take(joining):
                if (operand := self._operand()) is None:
                    break
                rest += [Word("/"), operand] if is_path else [operand]
        if isinstance(first, list):
            return flattened([first, *rest])
        return Word(first, *flattened(rest))

    def _operand(self) -> Word | list[Word] | None:
        self.budget.spend(1)
        self.skip_blanks()
        start, letter = self.at, self.code[self.at : self.at + 1]
        if (string := self.string()) is not None:
            for method in (".split()", ".split(' ')", '.split(" ")', ".strip()", ".trim()"):
                self.take(method)
            return string
        if letter in ("[", "("):
            self.at += 1
            items = self.values()
            self.take(CLOSERS[letter])
            return items[0] if letter == "(" and len(items) == 1 else flattened(items)
        name = self._name()
        if not name or (self.take("=") and not self.take("=")) or self.take(": "):
            self.at = start
            return None
        if name in self.variables:
            self.budget.spend(sum(map(len, flattened([self.variables[name]]))))
            return self.variables[name]
        last = name.replace(":", ".").rpartition(".")[2]
        if last in (*KEEPING_CALLS, *EXPANDING_CALLS, *DECODING_CALLS, "join", "from") and self.take("("):
            arguments = flattened(self.values())
            self.take(")")
            self._skip_suffixes()
            return _result_of(last, arguments)
        self._skip_suffixes()
        return _computed(self.code[start : self.at])

    def _name(self) -> str:
        start = self.at
        self.at += self.code[start : start + 1] in ("$", "@")
        for letter in self.code[self.at : self.at + LONGEST_OPERAND]:
            is_path = letter == "." and self.language not in ("perl", "php") and not self.code.startswith("..", self.at)
            if not (letter in NAME_LETTERS or is_path or "::" in self.code[self.at - 1 : self.at + 2]):
                break
            self.at += 1
        self.budget.spend(self.at - start)
        return self.code[start : self.at]

    def _skip_suffixes(self) -> None:
        """Calls, indexes and members."""
        depth, start = 0, self.at
        for letter in self.code[start : start + LONGEST_OPERAND]:
            is_member = self.language in ("python", "node", "ruby") and (letter == "." or letter in NAME_LETTERS)
            if not depth and letter not in "([{" and not is_member:
                break
            depth += (letter in "([{") - (letter in ")]}")
            self.at += 1
        self.budget.spend(self.at - start)

    def string(self) -> Word | list[Word] | None:
        head = self.code[self.at : self.at + 5]
        prefix = head[: len(head) - len(head.lstrip("rbfuRBFU"))].lower() if self.language == "python" else ""
        quote = head[len(prefix) : len(prefix) + 1]
        if quote in ("'", '"') or (quote == "`" and self.language == "node"):
            quote *= 3 if self.language == "python" and head.startswith(quote * 3, len(prefix)) else 1
            self.at += len(prefix)
            fills = "f" in prefix if self.language == "python" else quote == ("`" if self.language == "node" else '"')
            return self.quoted(quote, fills, is_raw="r" in prefix or (quote == "'" and self.language in JOINING))
        for form in {"perl": ("qq", "qw", "q"), "ruby": ("%w", "%W", "%q", "%Q")}.get(self.language, ()):
            if head.startswith(form) and head[len(form) : len(form) + 1] in (*CLOSERS, "/", "|", "!"):
                self.at += len(form)
                text = self.quoted(head[len(form)], fills=form in ("qq", "%Q"))
                return [Word(each) for each in text.split()] if form[-1] in "wW" else text
        return None

    def quoted(self, opener: str, fills: bool, is_raw: bool = False) -> Word:
        """With `fills`, the language puts values into the text."""
        closer, depth = CLOSERS.get(opener, opener), 0
        start = end = self.at + len(opener)
        while end < len(self.code) and (depth or not self.code.startswith(closer, end)):
            depth += (self.code[end] == opener) - (self.code[end] == closer)
            end += 2 if self.code[end] == "\\" else 1
        self.budget.spend(end - start)
        self.at = end + len(closer)
        text = self.code[start:end] if is_raw else unescaped(self.code[start:end])
        return self._filled(text) if fills else Word(text)

    def _filled(self, text: str) -> Word:
        if self.language in ("perl", "php"):  # their variables read as the shell's
            return Word(*[piece for each in text.split("$ENV{HOME}") for piece in (HOME, each)][1:])
        if self.language not in INTERPOLATIONS:
            return Word(text)
        first, *others = text.split(INTERPOLATIONS[self.language])
        pieces = [first]
        for inner, _, after in (each.partition("}") for each in others):
            value = self.variables.get(inner)
            self.budget.spend(len(value or ""))
            pieces += [value if isinstance(value, Word) else _computed(inner), after]
        return Word(*pieces)


def flattened(values: list[Word | list[Word]]) -> list[Word]:
    return [word for value in values for word in (value if isinstance(value, list) else [value])]


def at_home(path: Word) -> Word:
    return Word(HOME, path.removeprefix("~")) if path.partition("/")[0] == "~" else path


def _computed(expression: str) -> Word:
    return Word(HOME if expression.rstrip("'\"]}() ").endswith(HOME_ENDINGS) else COMPUTED)


def _result_of(call: str, arguments: list[Word]) -> Word | list[Word]:
    if call == "c":
        return arguments
    if len(arguments) > 1 and call in ("join", "Path"):
        return Word(*[piece for each in arguments for piece in ("/", each)][1:])
    first = arguments[0] if arguments else Word(COMPUTED)
    if call in DECODING_CALLS or arguments[1:] == ["base64"]:
        return Word(from_base64(first) or COMPUTED)
    return at_home(first) if call in EXPANDING_CALLS else first


def shell_word(word: Word) -> str:
    parts = [f'"{each.text}"' if isinstance(each, Gap) else _in_quotes(each) for each in word.parts]
    return "".join(parts) or '""'


def _in_quotes(text: str) -> str:
    """Without any where none is needed, and else in those that cmd knows too, if they will do."""
    if all(letter in NAME_LETTERS or letter in "-./:=@+," for letter in text):
        return text
    is_plain = not any(letter in text for letter in '"$`') and "\\\\" not in text and not text.endswith("\\")
    return f'"{text}"' if is_plain else "'" + text.replace("'", "'\\''") + "'"
