"""PowerShell's expressions, as a tree of `Node`s. `_ps_parser` builds statements on this. The kinds:

text, string    literal text, and the parts of a string or a bare word
variable, type  `name`. A type that is an attribute has its arguments
group           the statement in `(…)` or `$(…)`. For `@(…)` its `name` is "@"
array, table    the items, and each key with its statement
block           the statements of `{…}`
operation       the operands, with the operators as its `name`
cast, step      a type and its operand, and the operand of `++` or `--`
member, index   the object, and the name or the index
call            the object, the method's name and the arguments
"""

from __future__ import annotations

from hookonce.shell._scanner import Node
from hookonce.shell._windows._ps_scanner import DASHES, QUOTES, PsScanner, is_name_letter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

UNARY_WORDS = ("not", "bnot", "join", "split", "isplit", "csplit")
ASSIGNMENTS = ("=", "+=", "*=", "/=", "%=", "??=", *(dash + "=" for dash in DASHES))
STEPS = ("++", *(dash * 2 for dash in DASHES))
MULTIPLIERS, NUMBER_TYPES = ("kb", "mb", "gb", "tb", "pb"), ("ul", "us", "uy", "l", "d", "u", "n", "y", "s")


def _is_number(text: str) -> bool:
    """`7z` and `1e` are commands."""
    for suffixes in (MULTIPLIERS, NUMBER_TYPES):
        text = text.removesuffix(next(filter(text.endswith, suffixes), ""))
    if text.startswith(("0x", "0b")):
        return not text[2:].strip("0123456789abcdef" if text[1] == "x" else "01")
    digits, e, exponent = text.partition("e")
    return text.isascii() and digits.replace(".", "", 1).isdigit() and (not e or exponent.lstrip("+-").isdigit())


class PsExpressionParser(PsScanner):
    def statement(self) -> Node:
        raise NotImplementedError

    def chain(self) -> Node:
        raise NotImplementedError

    def statements(self, end: str) -> Node:
        raise NotImplementedError

    def substitution(self) -> Node:
        start = self.at
        self.at += 2
        return self.node("group", start, [self.statements(")")], self.text[start].strip("$"))

    def block(self) -> Node:
        self.skip_lines()
        start = self.at
        self.expect("{")
        return self.node("block", start, [self.statements("}")])

    def parenthesised(self) -> Node:
        self.skip_lines()
        start = self.at
        self.expect("(")
        self.skip_lines()
        inner = self.chain()
        self.skip_lines()
        self.expect(")")
        return self.node("group", start, [inner])

    def sees_expression(self) -> bool:
        """As against a command's name."""
        if self.sees(("!", "+", *DASHES)) and self.after().isalnum():
            self.at += 1
            is_number = self._number_end() > self.at
            self.at -= 1
            return is_number or len(self._unary_operator()) > 1
        return self.sees(",") or self._unary_operator() != "" or self._sees_operand()

    def _sees_operand(self) -> bool:
        return self.sees(("(", "$(", "@", "[", "{", *QUOTES)) or self.sees_variable() or self._number_end() > self.at

    def _number_end(self) -> int:
        start = self.at
        if not (self.peek().isdigit() or (self.sees(".") and self.after().isdigit())):
            return start
        self.name()
        if self.sees(".") and self.after() != ".":
            self.at += 1
            self.name()
        if self.text[self.at - 1] in "eE" and self.sees(("+", "-")) and self.after().isdigit():
            self.at += 1
            self.name()
        end, is_whole = self.at, self.at_token_end() or self.sees((*"!#%*+./<=>]", *DASHES))
        self.at = start
        return end if is_whole and _is_number(self.text[start:end].lower()) else start

    def expression(self, has_commas: bool = True) -> Node:
        """Precedence is not kept: only a row of one operator is ever worked out."""
        start = self.at
        operands, operators = [self._comma_list(has_commas)], []
        end = self.at
        while operator := self._binary_operator():
            self.skip_lines()
            operators.append(operator)
            operands.append(self._comma_list(has_commas))
            end = self.at
        self.at = end
        return self.node("operation", start, operands, " ".join(operators)) if operators else operands[0]

    def _binary_operator(self) -> str:
        self.skip_blanks()
        if self.sees(ASSIGNMENTS) or self.sees("*>"):
            return ""
        if self.sees(DASHES):
            self.at += 1
            return "-" + self.run_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ").lower()
        operator = next(filter(self.take, ("..", "??", "+", "*", "/", "%", "?", ":")), "")
        if not operator:
            # A conditional may go on in the next line.
            start = self.at
            self.skip_lines()
            if self.sees(":") and self.after().isspace():
                self.at += 1
                return ":"
            self.at = start
        return operator

    def _comma_list(self, has_commas: bool) -> Node:
        start, items = self.at, [self.unary()]
        while has_commas and self.take_comma():
            items.append(self.unary())
        return self.node("array", start, items) if len(items) > 1 else items[0]

    def take_comma(self) -> bool:
        start = self.at
        self.skip_blanks()
        if not self.take(","):
            self.at = start
            return False
        self.skip_lines()
        return True

    def _unary_operator(self) -> str:
        if self.sees(STEPS):
            return "" if self.after(2).isalpha() else self.peek() * 2
        if not self.sees(DASHES):
            return self.peek() if self.sees(("!", "+", ",")) else ""
        start = self.at
        self.at += 1
        word = self.name().rstrip("0123456789") if self.peek().isalpha() else ""
        self.at = start
        return self.peek() + word if not word or word.lower() in UNARY_WORDS else ""

    def unary(self) -> Node:
        start = self.at
        with self.budget:
            if operator := self._unary_operator():
                self.at += len(operator)
                self.skip_lines()
                kind = "array" if operator == "," else "step" if operator in STEPS else "operation"
                return self.node(kind, start, [self.unary()], "unary" + operator.lower())
            value = self.primary()
            if value.kind == "type":
                end = self.at
                self.skip_blanks()
                is_operator = self.sees(DASHES) and self.after().isalpha() and self._unary_operator() != ""
                if self._sees_operand() or self.sees("!") or is_operator:
                    return self.node("cast", start, [value, self.unary()])
                self.at = end
            value = self.with_members(value, start, is_argument=False)
        end = self.at
        self.skip_blanks()
        if value.kind != "text" and any(map(self.take, STEPS)):
            return self.node("step", start, [value])
        self.at = end
        return value

    def primary(self) -> Node:
        start = self.at
        if self.sees(("$(", "@(")):
            return self.substitution()
        if self.sees("("):
            return self.parenthesised()
        if self.sees("{"):
            return self.block()
        if self.sees("["):
            return self.type_literal()
        if self.take("@{"):
            return self.node("table", start, self._entries())
        if self.sees(QUOTES) or (self.sees("@") and self.after() in QUOTES):
            return self.string()
        if self.sees_variable():
            return self.variable()
        self.at = self._number_end()
        if self.at == start:
            raise self.unexpected()
        return self.node("text", start)

    def type_literal(self) -> Node:
        start, depth = self.at, 1
        self.at += 1
        arguments: list[Node] = []
        name = self.run_until("[](\r\n").strip()
        while depth:
            if self.take("("):
                arguments += self.listed(self._attribute_argument)
            elif self.sees(("[", "]")):
                depth += 1 if self.sees("[") else -1
                self.at += 1
            else:
                self.expect("]")
            if depth:
                self.run_until("[](")
        return self.node("type", start, arguments, name)

    def _attribute_argument(self) -> Node:
        if self.peek().isalpha():
            self.name()
            self.skip_blanks()
            if not self.take("="):
                return Node("text")
            self.skip_lines()
        return self.expression(has_commas=False)

    def listed(self, read: Callable[[], Node]) -> list[Node]:
        """What lies between commas, up to the closing parenthesis."""
        items: list[Node] = []
        self.skip_lines()
        while not self.take(")"):
            if items and not self.take_comma():
                raise self.unexpected()
            items.append(read())
            self.skip_lines()
        return items

    def _entries(self) -> list[Node]:
        entries = []
        self.skip_blanks("\r\n;")
        while not self.take("}"):
            start = self.at
            is_plain = self.peek().isalpha() or self.sees("_")
            entries.append(self.node("text", start) if is_plain and self.name() else self.expression())
            self.skip_blanks()
            self.expect("=")
            self.skip_lines()
            entries.append(self.statement())
            self.skip_blanks("\r\n;")
        return entries

    def sees_member(self, is_argument: bool) -> bool:
        if self.sees(("[", "?[", "?.", "::")):
            return True
        letter = self.after()
        return self.sees(".") and (
            is_name_letter(letter) or letter in (*"$(", *QUOTES) or (letter.isspace() and not is_argument)
        )

    def with_members(self, value: Node, start: int, is_argument: bool) -> Node:
        while self.sees_member(is_argument):
            self.take("?")
            if self.take("["):
                self.skip_lines()
                index = self.expression()
                self.skip_lines()
                self.expect("]")
                value = self.node("index", start, [value, index])
                continue
            self.at += 2 if self.sees("::") else 1
            self.skip_lines()
            name_start = self.at
            parts = [value, self.node("text", name_start) if self.name() else self.primary()]
            if self.sees("[") and self.after().isalpha():  # a generic method's type
                self.type_literal()
            if self.take("("):
                value = self.node("call", start, parts + self.listed(lambda: self.expression(has_commas=False)))
            elif self.sees("{"):
                value = self.node("call", start, [*parts, self.block()])
            else:
                value = self.node("member", start, parts)
        return value
