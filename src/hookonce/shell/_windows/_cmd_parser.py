"""cmd's grammar, as a tree of `Node`s. A word keeps its quotes, carets and percent signs. The kinds of command:

simple      its words
line, list  commands, one after the other
chain       commands, each with the `&&` or `||` before it as its `name`
pipeline    commands in shells of their own
if          an empty condition and the body, then the `else` if there is one
for         the body, the words before the variable `name`, and the words of its set
"""

from __future__ import annotations

from hookonce.shell._limits import BadSyntax
from hookonce.shell._scanner import Node, Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell._limits import Budget

CMD_BLANKS = " \t\r\v\f"
CMD_DELIMITERS = CMD_BLANKS + ",;="
LONGEST_VARIABLE = 128


class CmdParser(Scanner):
    def __init__(self, text: str, budget: Budget, offset: int | None) -> None:
        super().__init__(text, budget, offset)
        self._open_brackets = 0

    def lines(self) -> Iterator[Node]:
        while self._sees_command():
            line = self._sequence()
            if self.peek() not in ("", "\n"):
                raise BadSyntax(f"unexpected {self.peek()!r}")
            yield Node("line", [line])

    def _sees_command(self) -> bool:
        self.run_of(CMD_DELIMITERS + "\n")
        return self.peek() != "" and not self._sees_closing()

    def _sees_closing(self) -> bool:
        return self._open_brackets > 0 and self.sees(")")

    def _take_word(self, keyword: str) -> bool:
        self.run_of(CMD_DELIMITERS)
        end = self.at + len(keyword)
        found = self.text[self.at : end].lower() == keyword and self.text[end : end + 1] in CMD_DELIMITERS + "(/\n"
        self.at = end if found else self.at
        return found

    def _sequence(self) -> Node:
        commands = [self._chain()]
        while self.take("&"):
            self.run_of(CMD_DELIMITERS)
            if self.peek() not in ("", "\n") and not self._sees_closing():
                commands.append(self._chain())
        return Node("list", commands)

    def _chain(self) -> Node:
        links = [Node("list", [self._pipeline()])]
        while self.sees(("&&", "||")):
            operator = self.peek() * 2
            self.at += 2
            links.append(Node("list", [self._pipeline()], name=operator))
        return Node("chain", links)

    def _pipeline(self) -> Node:
        stages = [self._command()]
        while not self.sees("||") and self.take("|"):
            stages.append(self._command())
        return Node("pipeline", stages) if len(stages) > 1 else stages[0]

    def _command(self) -> Node:
        self.run_of(CMD_DELIMITERS + "@")
        if self.sees(":") or self._take_word("rem"):
            self.at = self.line_end()
            return Node("list")
        start, redirects = self.at, self._redirects()
        with self.budget:
            if self.take("("):
                node = self._group()
            elif self._take_word("if"):
                node = self._if()
            elif self._take_word("for"):
                node = self._for()
            else:
                node = self._simple(start, redirects)
        node.redirects = redirects + self._redirects()
        return node

    def _group(self) -> Node:
        self._open_brackets += 1
        commands = []
        while self._sees_command():
            commands.append(self._sequence())
        self._open_brackets -= 1
        self.expect(")")
        return Node("list", commands)

    def _simple(self, start: int, redirects: list[Node]) -> Node:
        words: list[Node] = []
        span = self.span_from(start)
        while (word := self._word(CMD_BLANKS)).text:
            words.append(word)
            span = self.span_from(start)
            redirects += self._redirects()
        if not words and not redirects:
            raise BadSyntax(f"unexpected {self.peek()!r}" if self.peek() else "it ends too early")
        node = Node("simple", words)
        node.span = span
        return node

    def _redirects(self) -> list[Node]:
        nodes: list[Node] = []
        while True:
            self.run_of(CMD_BLANKS)
            has_descriptor = self.peek().isdigit() and self.text.startswith(("<", ">"), self.at + 1)
            descriptor = self.peek() * has_descriptor
            self.at += has_descriptor
            operator = next(filter(self.take, (">>", ">&", "<&", ">", "<")), "")
            if not operator:
                return nodes
            nodes.append(Node("redirect", [self._needed_word()], operator, descriptor))

    def _needed_word(self) -> Node:
        word = self._word(CMD_DELIMITERS)
        if not word.text:
            raise BadSyntax("a word is missing")
        return word

    def _word(self, blanks: str) -> Node:
        self.run_of(blanks)
        text, start, is_quoted = self.text, self.at, False
        ends = blanks + "&|<>" + ")" * (self._open_brackets > 0)
        while self.at < len(text) and text[self.at] != "\n" and (is_quoted or text[self.at] not in ends):
            is_quoted ^= text[self.at] == '"'
            if text[self.at] == "^" and not is_quoted:
                self.at += 2 if self.sees("^\r\n") else 1
            elif text[self.at : self.at + 6].lower() == "(x86)%":  # it is filled in before brackets count
                self.at += 5
            self.at = min(self.at + 1, len(text))
        word = Node("word", text=text[start : self.at])
        word.span = self.span_from(start)
        return word

    def _if(self) -> Node:
        self._take_word("/i")
        self._take_word("not")
        if not any(map(self._take_word, ("exist", "defined", "errorlevel", "cmdextversion"))):
            self._needed_word()
            self.run_of(CMD_BLANKS)
            if not self.sees("=="):
                self._needed_word()
        self._needed_word()
        branches = [Node("list"), self._sequence()]
        return Node("if", [*branches, self._sequence()] if self._take_word("else") else branches)

    def _for(self) -> Node:
        words = []
        while not self._take_word("in"):
            words.append(self._needed_word())
        if not words:
            raise BadSyntax("the loop has no variable")
        self.run_of(CMD_BLANKS)
        self.expect("(")
        self._open_brackets += 1
        start = self.at
        while self._sees_command():
            # cmd wants these escaped in a set, but reading on shows what was meant.
            self.run_of("&|<>")
            self._word(CMD_DELIMITERS)
        items = Node("word", text=self.text[start : self.at])
        self._open_brackets -= 1
        self.expect(")")
        if not self._take_word("do"):
            raise BadSyntax("do is missing")
        return Node("for", [self._sequence(), Node("list", words[:-1]), items], name=words[-1].text[-1])
