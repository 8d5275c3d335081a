"""PowerShell's statements, as a tree of `Node`s. An expression is one too. The other kinds:

command     its name and its arguments. Among those a `parameter` has the value that is joined to it, a `splat` a
            variable's `name`, and `verbatim` the text after `--%`
list        statements, one after the other
chain       pipelines, each with the `&&` or `||` before it as its `name`
pipeline    commands. The first may be an expression, which with redirections is a `command` of the `name` "value"
assign      the target and the statement, with the operator as its `name`
if          each condition with its body, then the `else` if there is one
loop        what is repeated
foreach     the items and the body, with the variable as its `name`
function    its block and its `name`
param       an `assign` for each parameter
quiet       a statement whose output goes nowhere
"""

from __future__ import annotations

from hookonce.shell._limits import BadSyntax
from hookonce.shell._scanner import Node
from hookonce.shell._windows._ps_expressions import ASSIGNMENTS, PsExpressionParser
from hookonce.shell._windows._ps_scanner import DASHES, DOUBLE_QUOTES, QUOTES, is_name_letter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

STATEMENT_ENDS = ("", "\n", "\r", ";", ")", "}")
NAMED_BLOCKS = ("begin", "process", "end", "clean", "dynamicparam")
NOTHING = Node("list")


def _perhaps(statement: Node) -> Node:
    return Node("if", [NOTHING, statement])


class PsParser(PsExpressionParser):
    def lines(self, end: str = "") -> Iterator[Node]:
        self.skip_blanks("\r\n;")
        while self.peek() not in ("", end):
            yield self.statement()
            self.skip_blanks("\r\n;")

    def statements(self, end: str) -> Node:
        statements = list(self.lines(end))
        self.expect(end)
        return Node("list", statements)

    def _keyword(self, *wanted: str) -> str:
        """Takes one of these, also from a later line."""
        start = self.at
        self.skip_lines()
        word = self.name().lower()
        if word in wanted and (self.at_token_end() or self.sees(("[", "#", "<#"))):
            return word
        self.at = start
        return ""

    def _body(self) -> Node:
        return self.block().children[0]

    def _condition(self) -> Node:
        return Node("quiet", [self.parenthesised()])

    def statement(self) -> Node:
        start = self.at
        if self.sees(":") and self.after().isalpha():  # a loop's label
            self.name(":")
        keyword = self._keyword(*STATEMENT_READERS, *NAMED_BLOCKS)
        if keyword in NAMED_BLOCKS:
            self.skip_lines()
            if self.sees("{"):
                with self.budget:
                    return self._body()
        elif keyword:
            with self.budget:
                return STATEMENT_READERS[keyword](self)
        self.at = start
        chain = self.chain()
        is_attribute = chain.kind in ("type", "cast") and chain.text.endswith(")]")
        if not (self.take("&") or self.peek() in STATEMENT_ENDS or is_attribute or chain.kind == "assign"):
            raise self.unexpected()
        return chain

    def _if(self) -> Node:
        children = [self._condition(), self._body()]
        while self._keyword("elseif"):
            children += [self._condition(), self._body()]
        return Node("if", [*children, self._body()] if self._keyword("else") else children)

    def _while(self) -> Node:
        return Node("loop", [self._condition(), self._body()])

    def _do(self) -> Node:
        body = self._body()
        if not self._keyword("while", "until"):
            raise BadSyntax("while is missing")
        return Node("loop", [body, self._condition()])

    def _for(self) -> Node:
        self.skip_lines()
        self.expect("(")
        self.skip_lines()
        start = NOTHING if self.sees((";", ")")) else self.chain()
        rest = Node("quiet", [self.statements(")")])
        return Node("list", [Node("quiet", [start]), Node("loop", [rest, self._body()])])

    def _foreach(self) -> Node:
        self.skip_lines()
        self.expect("(")
        self.skip_lines()
        name = self.unary()
        self.skip_lines()
        if self.name().lower() != "in":
            raise BadSyntax("in is missing")
        self.skip_lines()
        items = self.chain()
        self.skip_lines()
        self.expect(")")
        return Node("foreach", [items, self._body()], name=name.children[-1].name if name.children else name.name)

    def _switch(self) -> Node:
        subject = None
        self.skip_lines()
        while self.sees(DASHES):
            is_file = self.bare_word().text[1:2].lower() == "f"
            self.skip_lines()
            if is_file:
                subject = Node("command", [Node("variable", text="$_", name="<line>")], name="value")
                subject.redirects = [Node("redirect", [self._argument()], "<")]
                self.skip_lines()
        subject = subject or self.parenthesised()
        self.skip_lines()
        self.expect("{")
        clauses = []
        self.skip_blanks("\r\n;")
        while not self.take("}"):
            test = self._argument()
            clauses += [Node("quiet", test.children if test.kind == "block" else [test]), _perhaps(self._body())]
            self.skip_blanks("\r\n;")
        return Node("foreach", [subject, Node("list", clauses)], name="_")

    def _try(self) -> Node:
        parts = [self._body()]
        while self._keyword("catch"):
            parts.append(self._handler())
        return Node("list", [*parts, self._body()] if self._keyword("finally") else parts)

    def _handler(self) -> Node:
        self.skip_blanks("\r\n,")
        while self.sees("["):
            self.type_literal()
            self.skip_blanks("\r\n,")
        return _perhaps(self._body())

    def _function(self) -> Node:
        self.skip_lines()
        name = self.bare_word().text
        self.skip_lines()
        declared = [self._param()] if self.sees("(") else []
        block = self.block()
        block.children = [Node("list", [*declared, *block.children[0].children])]
        return Node("function", [block], name=name.rpartition(":")[2].lower())

    def _param(self) -> Node:
        self.skip_lines()
        self.expect("(")
        return Node("param", self.listed(self._declaration))

    def _declaration(self) -> Node:
        """Its children are the variable, its default and its types."""
        types = []
        while self.sees("["):
            types.append(self.type_literal())
            self.skip_lines()
        if not self.sees_variable():
            raise self.unexpected()
        variable, default = self.variable(), NOTHING
        self.skip_lines()
        if self.take("="):
            self.skip_lines()
            default = self.expression(has_commas=False)
        return Node("assign", [variable, default, *types], name="=")

    def _class(self) -> Node:
        self.run_until("{")
        self.expect("{")
        members = []
        self.skip_blanks("\r\n;")
        while not self.take("}"):
            if self.sees("["):
                members.append(self.type_literal())
            elif self.sees_variable():
                members.append(Node("block", [self.chain()]))
            elif not self._keyword("static", "hidden"):
                self.name()
                parts = [self._param()]
                self.skip_lines()
                if self.take(":") and self._keyword("base") and self.take("("):
                    parts += self.listed(lambda: self.expression(has_commas=False))
                members.append(Node("block", [Node("list", [*parts, self._body()])]))
            self.skip_blanks("\r\n;")
        return Node("quiet", members)

    def _enum(self) -> Node:
        self.run_until("}")
        self.expect("}")
        return NOTHING

    def _using(self) -> Node:
        self._elements([])
        return NOTHING

    def _return(self) -> Node:
        self.skip_blanks()
        return NOTHING if self.peek() in STATEMENT_ENDS else self.chain()

    def _exit(self) -> Node:
        return Node("quiet", [self._return()])

    def _break(self) -> Node:
        self.skip_blanks()
        return NOTHING if self.peek() in STATEMENT_ENDS else Node("quiet", [self._argument()])

    def chain(self) -> Node:
        with self.budget:
            links = [self._pipeline()]
            while self.sees(("&&", "||")):
                operator = self.peek() * 2
                self.at += 2
                self.skip_lines()
                links.append(Node("list", [self._pipeline()], name=operator))
        return Node("chain", [Node("list", links[:1]), *links[1:]]) if len(links) > 1 else links[0]

    def _pipeline(self) -> Node:
        if not self.sees_expression():
            stages = [self._command()]
        else:
            value = self.expression()
            self.skip_blanks()
            if operator := next(filter(self.take, ASSIGNMENTS), ""):
                self.skip_lines()
                return Node("assign", [value, self.statement()], name=operator)
            stages = [self._redirected(value)]
        while self._take_pipe():
            self.skip_lines()
            if self.sees_expression():
                raise BadSyntax("an expression follows a pipe")
            stages.append(self._command())
        return Node("pipeline", stages) if len(stages) > 1 else stages[0]

    def _take_pipe(self) -> bool:
        """It may start the next line."""
        start = self.at
        self.skip_lines()
        found = not self.sees("||") and self.take("|")
        self.at = self.at if found else start
        return found

    def _redirected(self, value: Node) -> Node:
        redirects = []
        while (redirect := self._redirect()) is not None:
            redirects.append(redirect)
            self.skip_blanks()
        command = Node("command", [value], name="value")
        command.redirects = redirects
        return command if redirects else value

    def _redirect(self) -> Node | None:
        descriptor = self.peek() if self.peek() in tuple("123456*") and self.after() == ">" else ""
        self.at += len(descriptor)
        operator = next(filter(self.take, (">>", ">&", ">", "<")), "")
        if not operator:
            return None
        if operator == ">&":
            return Node("redirect", [Node("text", text=self.run_of("12"))], operator, descriptor)
        self.skip_blanks()
        return Node("redirect", [self._argument()], operator, descriptor)

    def _command(self) -> Node:
        start = self.at
        is_dotted = self.sees(".") and (self.after().isspace() or self.after() in tuple("$({'\""))
        operator = self.peek() if is_dotted or self.sees("&") else ""
        self.at += len(operator)
        self.skip_blanks()
        name = self._argument() if operator else self.bare_word()
        redirects: list[Node] = []
        command = self.node("command", start, [name, *self._elements(redirects)], operator)
        command.redirects = redirects
        self.skip_blanks()
        return command

    def _elements(self, redirects: list[Node]) -> list[Node]:
        elements: list[Node] = []
        takes_parameters = True
        while True:
            end = self.at
            self.skip_blanks()
            if self.peek() in (*STATEMENT_ENDS, "|", "&"):
                self.at = end
                return elements
            if (redirect := self._redirect()) is not None:
                redirects.append(redirect)
            elif self.sees("--%") and self.after(3).isspace():
                elements.append(self._verbatim())
            else:
                elements.append((self._parameter() if takes_parameters else None) or self._arguments())
                takes_parameters &= elements[-1].text != "--"

    def _verbatim(self) -> Node:
        self.at += 3
        start, is_quoted = self.at, False
        while self.peek() not in ("", "\r", "\n") and (is_quoted or not self.sees(("|", "&&"))):
            is_quoted ^= self.sees(DOUBLE_QUOTES)
            self.at += 1
        return self.node("verbatim", start)

    def _parameter(self) -> Node | None:
        start = self.at
        if not (self.sees(DASHES) and (self.after().isalpha() or self.after() in ("_", "?"))):
            return None
        self.at += 1
        name = "-" + self.name("-?")
        if self.take(":"):
            self.skip_blanks()
            is_last = self.peek() in (*STATEMENT_ENDS, "|", "&")
            return self.node("parameter", start, [] if is_last else [self._arguments()], name + ":")
        if self.sees("."):
            return self.node("parameter", start, [self._arguments()], name)
        if self.at_token_end() and not self.sees(","):
            return self.node("parameter", start, name=name)
        self.at = start
        return None

    def _arguments(self) -> Node:
        start = self.at
        self.take_comma()
        items = [self._argument()]
        while self.take_comma():
            items.append(self._argument())
        return self.node("array", start, items) if len(items) > 1 else items[0]

    def _argument(self) -> Node:
        start = self.at
        if self.sees("@") and is_name_letter(self.after()):
            name = self.variable().name
            if self.at_token_end():
                return self.node("splat", start, name=name)
        elif self.sees_variable():
            variable = self.variable()
            if self.at_token_end() or self.sees_member(is_argument=True):
                return self.with_members(variable, start, is_argument=True)
        elif self.sees(("(", "{", "$(", "@(", "@{", *QUOTES)) or (self.sees("@") and self.after() in QUOTES):
            with self.budget:
                return self.with_members(self.primary(), start, is_argument=True)
        self.at = start
        return self.bare_word()


STATEMENT_READERS = {
    "break": PsParser._break,
    "class": PsParser._class,
    "continue": PsParser._break,
    "do": PsParser._do,
    "enum": PsParser._enum,
    "exit": PsParser._exit,
    "filter": PsParser._function,
    "for": PsParser._for,
    "foreach": PsParser._foreach,
    "function": PsParser._function,
    "if": PsParser._if,
    "param": PsParser._param,
    "return": PsParser._return,
    "switch": PsParser._switch,
    "throw": PsParser._exit,
    "trap": PsParser._handler,
    "try": PsParser._try,
    "using": PsParser._using,
    "while": PsParser._while,
}
