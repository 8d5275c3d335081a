"""Reading PowerShell's blanks, strings, variables and bare words. `_ps_expressions` builds on this."""

from __future__ import annotations

from hookonce.shell._limits import BadSyntax
from hookonce.shell._scanner import Node, Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# PowerShell takes the typographic forms too.
SINGLE_QUOTES, DOUBLE_QUOTES = tuple("'\u2018\u2019\u201a\u201b"), tuple('"\u201c\u201d\u201e')
QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES
DASHES = tuple("-\u2013\u2014\u2015")
NEWLINES = ("\n", "\r")
TOKEN_ENDS = "{}();,|&"
# In PowerShell 5.1 "`e" is just the letter, so i`ex runs.
BACKTICK_ESCAPES = dict(zip("0abfnrtv", "\ufffd\a\b\f\n\r\t\v"))


def is_name_letter(letter: str) -> bool:
    return letter.isalnum() or letter == "_"


class PsScanner(Scanner):
    def node(self, kind: str, start: int, children: Sequence[Node] = (), name: str = "") -> Node:
        """With what was read since `start` as its text."""
        self.budget.spend((self.at - start) // 8)
        node = Node(kind, children, self.text[start : self.at], name)
        node.span = self.span_from(start)
        return node

    def after(self, count: int = 1) -> str:
        return self.text[self.at + count : self.at + count + 1]

    def unexpected(self) -> BadSyntax:
        return BadSyntax(f"unexpected {self.peek()!r}" if self.peek() else "it ends too early")

    def skip_blanks(self, blanks: str = "") -> None:
        """And continued lines, comments and any of `blanks`."""
        while letter := self.peek():
            if letter in blanks or (letter.isspace() and letter not in NEWLINES):
                self.at += 1
            elif letter == "`" and self.after().isspace():
                self.at += 3 if self.sees("`\r\n") else 2
            elif letter == "#":
                self.run_until("\r\n")
            elif self.take("<#"):
                end = self.text.find("#>", self.at)
                self.at = len(self.text) if end < 0 else end
                self.expect("#>")
            else:
                return

    def skip_lines(self) -> None:
        self.skip_blanks("\r\n")

    def run_until(self, ends: str) -> str:
        text, start = self.text, self.at
        while self.at < len(text) and text[self.at] not in ends:
            self.at += 1
        return text[start : self.at]

    def name(self, others: str = "") -> str:
        start = self.at
        while (letter := self.peek()) and (is_name_letter(letter) or letter in others):
            self.at += 1
        return self.text[start : self.at]

    def at_token_end(self) -> bool:
        return self.peek() in TOKEN_ENDS or self.peek().isspace()

    def sees_variable(self) -> bool:
        return self.sees("$") and (is_name_letter(self.after()) or self.after() in tuple("{$?^"))

    def variable(self) -> Node:
        start = self.at
        self.at += 1
        if self.take("{"):
            name = self.run_until("}")
            while name.endswith("`") and self.take("}"):
                self.budget.spend(len(name))
                name += "}" + self.run_until("}")
            self.expect("}")
        elif self.sees(("$", "?", "^")):
            name = self.peek()
            self.at += 1
        else:
            self.name("?")
            while self.sees(":") and is_name_letter(self.after()):
                self.at += 1
                self.name("?")
            name = self.text[start + 1 : self.at]
        return self.node("variable", start, name=name.replace("`", ""))

    def string(self) -> Node:
        start = self.at
        parts = self._here_string() if self.sees("@") else self._quoted()
        return self.node("string", start, parts)

    def bare_word(self) -> Node:
        start = self.at
        if self.take("]"):
            return self.node("text", start)
        parts: list[Node] = []
        while not self.at_token_end() and not (self.sees("`") and self.after() in NEWLINES and parts):
            parts += self._quoted() if self.sees(QUOTES) else [self._piece()]
        if self.at == start:
            raise self.unexpected()
        return self.node("string", start, parts)

    def _quoted(self) -> list[Node]:
        quotes = SINGLE_QUOTES if self.sees(SINGLE_QUOTES) else DOUBLE_QUOTES
        self.at += 1
        parts = []
        while not self.sees(quotes) or self.after() in quotes:
            if not self.peek():
                raise BadSyntax(f"{quotes[0]} is missing")
            if self.sees(quotes):
                parts.append(Node("text", text=self.after()))
                self.at += 2
            elif quotes is SINGLE_QUOTES:
                parts.append(Node("text", text=self.run_until("".join(quotes))))
            else:
                parts.append(self._piece())
        self.at += 1
        return parts

    def _here_string(self) -> list[Node]:
        quotes = SINGLE_QUOTES if self.after() in SINGLE_QUOTES else DOUBLE_QUOTES
        ends = tuple(newline + quote + "@" for newline in ("\r\n", *NEWLINES) for quote in quotes)
        self.at += 2
        if self.run_until("\r\n").strip():
            raise BadSyntax("a here-string has text on its first line")
        if not self.sees(ends):
            self.at += 2 if self.sees("\r\n") else 1
        parts = []
        while not self.sees(ends):
            if not self.peek():
                raise BadSyntax(f"{quotes[0]}@ is missing")
            if self.sees(NEWLINES) or (self.sees("`") and self.after() in NEWLINES):
                parts.append(Node("text", text=self.peek().strip("`")))
                self.at += 1
            else:
                is_plain = quotes is SINGLE_QUOTES
                parts.append(Node("text", text=self.run_until("\r\n")) if is_plain else self._piece(is_here=True))
        self.at = self.text.index("@", self.at) + 1
        return parts

    def _inner_substitution(self) -> Node:
        """In a string, PowerShell first finds its end by counting brackets, and takes `""` for one quote."""
        start, depth = self.at, 0
        letters: list[str] = []
        while self.peek() and (depth or len(letters) < 2):
            self.at += self.sees(("`", *DOUBLE_QUOTES)) and self.after() in DOUBLE_QUOTES
            letters.append(self.peek())
            depth += self.sees("(") - self.sees(")")
            self.at += 1
        self.budget.spend(len(letters))
        inner = self.nested("".join(letters), start)
        with self.budget:
            return inner.substitution()

    def _piece(self, is_here: bool = False) -> Node:
        """Of text in which variables and escapes count."""
        if self.sees("$("):
            return self.substitution() if is_here else self._inner_substitution()
        if self.sees_variable():
            return self.variable()
        start = self.at
        self.at += 1
        if self.text[start] != "`" or not self.peek():
            self.name("\\/.-:*=")
            return Node("text", text=self.text[start : self.at])
        if self.take("u{"):
            digits = self.run_of("0123456789abcdefABCDEF")
            self.expect("}")
            code = int(digits, 16) if 0 < len(digits) < 7 else 0
            return Node("text", text=chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd")
        self.at += 1
        return Node("text", text=BACKTICK_ESCAPES.get(self.text[start + 1], self.text[start + 1]))
