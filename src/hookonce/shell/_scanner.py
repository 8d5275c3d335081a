"""Reading words: quotes, expansions and substitutions. `_parser` builds commands on this."""

from __future__ import annotations

from hookonce.shell._limits import BadSyntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce.shell._limits import Budget

WORD_ENDS = " \t\n;&|<>()"
NAME_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
SPECIAL_PARAMETERS = "@*#?-$!0123456789"


class Node:
    """A piece of syntax. Its `kind` says what the other fields mean:

    text, quoted        `text` is literal, outside or inside quotes
    double              the parts inside double quotes
    variable            `name`, and the parts that follow it inside braces
    command, process    the commands of `$(…)` and `<(…)`
    arithmetic, array   the parts of `$((…))`, and the words of `x=(…)`
    word                its parts
    redirect            `name` is the descriptor, `text` the operator, and the child the target

    `_parser` has the commands.
    """

    redirects: Sequence[Node] = ()
    span: tuple[int, int] | None = None

    def __init__(self, kind: str, children: Sequence[Node] = (), text: str = "", name: str = "") -> None:
        self.kind = kind
        self.children = children
        self.text = text
        self.name = name


def is_variable_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


class Scanner:
    def __init__(self, text: str, budget: Budget, offset: int | None) -> None:
        """`offset` is where the text lies in the script, or None if it is no slice of it."""
        self.text = text
        self.at = 0
        self.budget = budget
        self.offset = offset

    def substitution(self) -> Node:
        """The commands from here to the closing parenthesis."""
        raise NotImplementedError

    def script(self) -> Node:
        raise NotImplementedError

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def sees(self, start: str | tuple[str, ...]) -> bool:
        return self.text.startswith(start, self.at)

    def take(self, start: str) -> bool:
        found = self.text.startswith(start, self.at)
        self.at += len(start) * found
        return found

    def expect(self, end: str) -> None:
        if not self.take(end):
            raise BadSyntax(f"{end} is missing")

    def span_from(self, start: int) -> tuple[int, int] | None:
        return None if self.offset is None else (self.offset + start, self.offset + self.at)

    def nested(self, text: str, start: int) -> Scanner:
        is_slice = self.offset is not None and self.text.startswith(text, start)
        return type(self)(text, self.budget, (self.offset or 0) + start if is_slice else None)

    def run_of(self, letters: str) -> str:
        text, start, end = self.text, self.at, self.at
        while end < len(text) and text[end] in letters:
            end += 1
        self.at = end
        return text[start:end]

    def skip_blanks(self, blanks: str = " \t") -> None:
        """And continued lines and comments."""
        while True:
            self.run_of(blanks)
            if self.sees("#"):
                self.at = self.line_end()
            elif not self.take("\\\n"):
                return

    def line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end

    def sees_word(self) -> bool:
        return self.peek() not in WORD_ENDS or self.sees(("<(", ">("))

    def word(self) -> Node:
        if not self.sees_word():
            raise BadSyntax(f"unexpected {self.peek()!r}" if self.peek() else "it ends too early")
        start = self.at
        parts = self.parts(WORD_ENDS)
        while self.sees(("(", "<(", ">(")):
            last = parts[-1].text[-1] if parts and parts[-1].kind == "text" else " "
            if not self.sees("("):
                begin = self.at
                self.at += 2
                parts.append(Node("process", [self.substitution()], self.text[begin : self.at]))
            elif last == "=" and len(parts) == 1:
                parts.append(self._array())
            elif last in "?*+@!":
                parts += self._balanced("(", ")")
            else:
                break
            parts += self.parts(WORD_ENDS)
        word = Node("word", parts, self.text[start : self.at])
        word.span = self.span_from(start)
        return word

    def _array(self) -> Node:
        words = []
        self.at += 1
        with self.budget:
            self.skip_blanks(" \t\n")
            while not self.take(")"):
                words.append(self.word())
                self.skip_blanks(" \t\n")
        return Node("array", words)

    def _balanced(self, opening: str, closing: str) -> list[Node]:
        """The parts from this bracket to its match, with both."""
        parts: list[Node] = []
        depth = 0
        while True:
            bracket = self.peek()
            if not bracket:
                raise BadSyntax(f"{closing} is missing")
            self.at += 1
            depth += 1 if bracket == opening else -1
            parts.append(Node("quoted", text=bracket))
            if depth == 0:
                return parts
            parts += self.parts(opening + closing)

    def parts(self, ends: str, escapable: str | None = None) -> list[Node]:
        """Up to one of `ends`. Inside quotes, `escapable` has what a backslash escapes."""
        text = self.text
        is_quoted = escapable is not None
        stops = ends + ("\\$`" if is_quoted else "\\$`'\"") + '"' * (ends == "}")
        parts = []
        while self.at < len(text) and text[self.at] not in ends:
            start = end = self.at
            while end < len(text) and text[end] not in stops:
                end += 1
            self.at = max(end, start + 1)
            if end > start:
                parts.append(Node("quoted" if is_quoted else "text", text=text[start:end]))
            elif text[start] == "\\":
                if not self.take("\n"):
                    is_escape = self.peek() != "" and (escapable is None or self.peek() in escapable)
                    self.at += is_escape
                    parts.append(Node("quoted", text=text[self.at - 1]))
            elif text[start] == "'":
                self.at = self._closing("'", has_escapes=False)
                parts.append(Node("quoted", text=text[start + 1 : self.at - 1]))
            elif text[start] == '"':
                parts.append(self._double_quoted())
            elif text[start] == "`":
                parts.append(self._backquoted(ends == '"'))
            else:
                with self.budget:
                    parts.append(self._dollar(is_quoted))
        return parts

    def _closing(self, quote: str, has_escapes: bool) -> int:
        """The place after the closing quote."""
        text, end = self.text, self.at
        while end < len(text) and text[end] != quote:
            end += 2 if has_escapes and text[end] == "\\" else 1
        if end >= len(text):
            raise BadSyntax(f"{quote} is not closed")
        return end + 1

    def _double_quoted(self) -> Node:
        parts = self.parts('"', '$`"\\')
        self.expect('"')
        return Node("double", parts)

    def _backquoted(self, in_double_quotes: bool) -> Node:
        start, self.at = self.at, self._closing("`", has_escapes=True)
        pieces = self.text[start : self.at - 1].split("\\\\")
        for letter in '$`"' if in_double_quotes else "$`":
            pieces = [piece.replace("\\" + letter, letter) for piece in pieces]
        return Node("command", [self.nested("\\".join(pieces), start).script()], self.text[start - 1 : self.at])

    def _dollar(self, is_quoted: bool) -> Node:
        start = self.at - 1
        while self.take("\\\n"):
            pass
        if not is_quoted and self.take("'"):
            begin, self.at = self.at, self._closing("'", has_escapes=True)
            return Node("quoted", text=unescaped(self.text[begin : self.at - 1]).partition("\0")[0])
        if not is_quoted and self.take('"'):
            return self._double_quoted()
        if self.sees_arithmetic():
            node = self.arithmetic()
        elif self.sees("["):
            node = Node("arithmetic", self._balanced("[", "]"))
        elif self.take("("):
            node = Node("command", [self.substitution()])
        elif self.take("{"):
            name = self.run_of(NAME_LETTERS) or self._special_parameter()
            node = Node("variable", self.parts("}", '$`"\\}' if is_quoted else None), name=name)
            self.expect("}")
        else:
            node = Node("variable", name=self._special_parameter() or self._continued_name())
            if not node.name:
                return Node("quoted", text="$")
        node.text = self.text[start : self.at]
        return node

    def _special_parameter(self) -> str:
        name = self.peek() if self.peek() in SPECIAL_PARAMETERS else ""
        self.at += len(name)
        return name

    def _continued_name(self) -> str:
        pieces = [self.run_of(NAME_LETTERS)]
        while self.take("\\\n"):
            pieces.append(self.run_of(NAME_LETTERS))
        return "".join(pieces)

    def sees_arithmetic(self) -> bool:
        """`((a) | b)` opens two subshells. Looking ahead tells, where trying both would take exponential time."""
        if not self.sees("(("):
            return False
        text, end, depth = self.text, self.at + 2, 1
        while depth and end < len(text):
            depth += (text[end] == "(") - (text[end] == ")")
            end += 1
        self.budget.spend(end - self.at)
        return text.startswith(")", end)

    def arithmetic(self) -> Node:
        return Node("arithmetic", self._balanced("(", ")"))


def unescaped(text: str) -> str:
    """With the backslash escapes of `$'…'` and `printf` read."""
    letters = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))
    pieces = []
    at = 0
    while 0 <= (slash := text.find("\\", at)) < len(text) - 1:
        letter = text[slash + 1]
        base, most = {"x": (16, 2), "u": (16, 4), "U": (16, 8)}.get(letter, (8, 3))
        start = slash + 1 + (base == 16)
        window = text[start : start + most]
        digits = window[: len(window) - len(window.lstrip("01234567" if base == 8 else "0123456789abcdefABCDEF"))]
        pieces.append(text[at:slash])
        if digits:
            code = int(digits, base)
            pieces.append("\ufffd" if 0xD800 <= code < 0xE000 or code > 0x10FFFF else chr(code))
        else:
            pieces.append(letters.get(letter, "\\" + letter))
        at = start + len(digits) if digits else slash + 2
    return "".join(pieces) + text[at:]
