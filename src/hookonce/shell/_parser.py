"""Bash's grammar, as a tree of `Node`s. The children of each kind of command:

simple              its words
list                commands, one after the other
chain               commands, each with the `&&` or `||` before it as its `name`
pipeline, subshell  commands in shells of their own
not                 the command after `!`
if                  conditions and bodies in turn, then the `else` if there is one
while               the condition and the body
for                 the body, then the words that the variable `name` takes
case                the bodies; the words come before it, in a `test`
function            the body of `name`
test                words that are expanded and not run
"""

from __future__ import annotations

from hookonce.shell._limits import BadSyntax
from hookonce.shell._scanner import NAME_LETTERS, WORD_ENDS, Node, Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell._limits import Budget

CLOSING_WORDS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
OPENING_WORDS = ("{", "if", "while", "until", "for", "select", "case", "[[", "function")
REDIRECT_OPERATORS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")


class Parser(Scanner):
    def __init__(self, text: str, budget: Budget, offset: int | None) -> None:
        super().__init__(text, budget, offset)
        self._awaiting_documents: list[Node] = []
        self._in_substitution = False

    def lines(self) -> Iterator[Node]:
        """The commands, each once its line is complete: a shell runs those before it meets a syntax error."""
        line = []
        for command in self._commands():
            line.append(command)
            if not self._awaiting_documents:
                yield from line
                line = []
        self._read_documents()
        yield from line
        if self.peek():
            raise BadSyntax(f"unexpected {self._keyword() or self.peek()!r}")

    def script(self) -> Node:
        with self.budget:
            return Node("list", list(self.lines()))

    def substitution(self) -> Node:
        outer = self._awaiting_documents, self._in_substitution
        self._awaiting_documents, self._in_substitution = [], True
        with self.budget:
            commands = Node("list", list(self._commands()))
        self.expect(")")
        outer[0].extend(self._awaiting_documents)
        self._awaiting_documents, self._in_substitution = outer
        return commands

    def _keyword(self) -> str:
        """The next word, if it is short enough to be a reserved one."""
        ahead = self.text[self.at : self.at + len("function ")]
        for index, letter in enumerate(ahead):
            if letter in WORD_ENDS or ahead.startswith("\\\n", index):
                return ahead[:index]
        return ahead

    def _take_keyword(self, keyword: str) -> bool:
        self.skip_blanks()
        return self._keyword() == keyword and self.take(keyword)

    def _skip_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            self._read_documents()
            self.skip_blanks()

    def _commands(self) -> Iterator[Node]:
        self._skip_lines()
        while self.peek() and not self.sees((")", ";;", ";&")) and self._keyword() not in CLOSING_WORDS:
            command = self._chain()
            if self.take("&"):
                command = Node("subshell", [command])
            elif self.sees((";;", ";&")) or not (self.take(";") or self.sees("\n")):
                yield command
                return
            self._skip_lines()
            yield command

    def _body(self, closing: str = "") -> Node:
        commands = list(self._commands())
        if not commands:
            raise BadSyntax("a command is missing")
        if closing and not (self.take(")") if closing == ")" else self._take_keyword(closing)):
            raise BadSyntax(f"{closing} is missing")
        return Node("list", commands)

    def _chain(self) -> Node:
        links = [Node("list", [self._pipeline()])]
        while self.sees(("&&", "||")):
            operator = self.peek() * 2
            self.at += 2
            self._skip_lines()
            links.append(Node("list", [self._pipeline()], name=operator))
        return Node("chain", links) if len(links) > 1 else links[0].children[0]

    def _pipeline(self) -> Node:
        is_negated = False
        while True:
            if self._take_keyword("!"):
                is_negated = True
            elif not self._take_time():
                break
        stages = [self._command()]
        while not self.sees("||") and (self.take("|&") or self.take("|")):
            self._skip_lines()
            stages.append(self._command())
        pipeline = Node("pipeline", stages) if len(stages) > 1 else stages[0]
        return Node("not", [pipeline]) if is_negated else pipeline

    def _take_time(self) -> bool:
        """With options other than -p it is left to be read as the program of that name."""
        start = self.at
        if self._take_keyword("time"):
            self._take_keyword("-p")
            self.skip_blanks()
            if self.peek() not in "-\n;":
                return True
        self.at = start
        return False

    def _command(self) -> Node:
        if self._take_keyword("coproc"):
            with self.budget:
                return Node("subshell", [self._coprocess()])
        if self._keyword() in CLOSING_WORDS:
            raise BadSyntax(f"unexpected {self._keyword()!r}")
        if not self._sees_compound():
            return self._simple()
        with self.budget:
            command = self._compound()
        redirects = []
        self.skip_blanks()
        while redirect := self._redirect():
            redirects.append(redirect)
            self.skip_blanks()
        command.redirects = redirects
        return command

    def _coprocess(self) -> Node:
        self.skip_blanks()
        start = self.at
        if not self._sees_compound():
            self.run_of(NAME_LETTERS)
            self.skip_blanks()
        if not self._sees_compound():
            self.at = start
        return self._command()

    def _sees_compound(self) -> bool:
        return self.sees("(") or self._keyword() in OPENING_WORDS

    def _simple(self) -> Node:
        start = self.at
        words: list[Node] = []
        redirects: list[Node] = []
        span = None
        while True:
            if redirect := self._redirect():
                redirects.append(redirect)
            elif self.sees_word() or not (words or redirects):
                words.append(self.word())
            elif self.sees("(") and len(words) == 1 and not redirects:
                with self.budget:
                    return self._function(words[0])
            else:
                break
            span = self.span_from(start)
            self.skip_blanks()
        command = Node("simple", words)
        command.redirects, command.span = redirects, span
        return command

    def _compound(self) -> Node:
        if self.sees_arithmetic():
            return Node("test", [Node("word", [self.arithmetic()])])
        if self.take("("):
            return Node("subshell", [self._body(")")])
        keyword = self._keyword()
        self.at += len(keyword)
        self.skip_blanks()
        if keyword == "{":
            return self._body("}")
        if keyword == "if":
            return self._if()
        if keyword in ("while", "until"):
            return Node("while", [self._body("do"), self._body("done")])
        if keyword == "case":
            return self._case()
        if keyword == "[[":
            return self._test()
        return self._function(self.word()) if keyword == "function" else self._for()

    def _function(self, name: Node) -> Node:
        self.skip_blanks()
        start = self.at
        if self.take("("):
            self.skip_blanks()
            if not self.take(")"):
                self.at = start
        self._skip_lines()
        if not self._sees_compound():
            raise BadSyntax("a function's body is missing")
        return Node("function", [self._command()], name=name.text)

    def _if(self) -> Node:
        children = [self._body("then"), self._body()]
        while self._take_keyword("elif"):
            children += [self._body("then"), self._body()]
        if self._take_keyword("else"):
            children.append(self._body())
        if not self._take_keyword("fi"):
            raise BadSyntax("fi is missing")
        return Node("if", children)

    def _for(self) -> Node:
        if self.sees_arithmetic():
            condition = Node("test", [Node("word", [self.arithmetic()])])
            return Node("while", [condition, self._loop_body()])
        name = self.word().text
        self._skip_lines()
        words = [Node("word", [Node("double", [Node("variable", text="$@", name="@")])])]
        if self._take_keyword("in"):
            words = []
            self.skip_blanks()
            while self.sees_word():
                words.append(self.word())
                self.skip_blanks()
        return Node("for", [self._loop_body(), *words], name=name)

    def _loop_body(self) -> Node:
        self.skip_blanks()
        self.take(";")
        self._skip_lines()
        if self._take_keyword("{"):
            return self._body("}")
        if not self._take_keyword("do"):
            raise BadSyntax("do is missing")
        return self._body("done")

    def _case(self) -> Node:
        words, bodies = [self.word()], []
        self._skip_lines()
        if not self._take_keyword("in"):
            raise BadSyntax("in is missing")
        self._skip_lines()
        while not self._take_keyword("esac"):
            self.take("(")
            while True:
                self.skip_blanks()
                words.append(self.word())
                self.skip_blanks()
                if not self.take("|"):
                    break
            self.expect(")")
            bodies.append(Node("list", list(self._commands())))
            if not (self.take(";;&") or self.take(";;") or self.take(";&") or self._keyword() == "esac"):
                raise BadSyntax("esac is missing")
            self._skip_lines()
        return Node("list", [Node("test", words), Node("case", bodies)])

    def _test(self) -> Node:
        words = []
        while not self._take_keyword("]]"):
            if self.sees("\n"):
                self._skip_lines()
            elif self.sees_word() or not self.run_of("()<>|&;"):
                words.append(self.word())
            else:
                self.take("#")  # no comment, in a regular expression such as (#|;)
        return Node("test", words)

    def _redirect(self) -> Node | None:
        start = self.at
        descriptor = self.run_of("0123456789")
        if not descriptor and self.take("{"):
            descriptor = "{" + self.run_of(NAME_LETTERS) + "}"
            if not self.take("}"):
                self.at, descriptor = start, ""
        if not self.sees(("<", ">") if descriptor else ("<", ">", "&>")) or self.sees(("<(", ">(")):
            self.at = start
            return None
        operator = next(each for each in REDIRECT_OPERATORS if self.take(each))
        self.skip_blanks()
        redirect = Node("redirect", [self.word()], operator, descriptor)
        if operator in ("<<", "<<-"):
            self._awaiting_documents.append(redirect)
        return redirect

    def _read_documents(self) -> None:
        """Replace the delimiter of each here-document that starts at this line with its text."""
        waiting, self._awaiting_documents = self._awaiting_documents, []
        for redirect in waiting:
            delimiter, start = redirect.children[0], self.at
            is_literal = any(quote in delimiter.text.replace("\\\n", "") for quote in "'\"\\")
            text = self._document(_without_quotes(delimiter), redirect.text == "<<-", is_literal)
            parts = [Node("quoted", text=text)] if is_literal else self.nested(text, start).parts("", "$`\\")
            redirect.children = [Node("word", [Node("double", parts)])]

    def _document(self, delimiter: str, strips_tabs: bool, is_literal: bool) -> str:
        lines = []
        while self.peek():
            if strips_tabs:
                self.run_of("\t")
            if self._in_substitution and self.sees(delimiter + ")"):
                self.at += len(delimiter)
                break
            pieces = [self._line()]
            while not is_literal and (len(pieces[-1]) - len(pieces[-1].rstrip("\\"))) % 2:
                pieces[-1:] = [pieces[-1][:-1], self._line()]
            line = "".join(pieces)
            if line == delimiter:
                break
            lines.append(line + "\n")
            self.budget.spend(len(delimiter) // 64)
        return "".join(lines)

    def _line(self) -> str:
        start, self.at = self.at, self.line_end()
        line = self.text[start : self.at]
        self.take("\n")
        return line


def _without_quotes(node: Node) -> str:
    return "".join(map(_without_quotes, node.children)) if node.kind in ("word", "double") else node.text
