"""Translating the core into JavaScript, over the values and operations of sdks/typescript/src/core/.

codegen/subset.py has refused all that this does not handle. JavaScript's own operators stand only where the form of
an expression shows that they mean what Python's do. Everywhere else there is a call of an operation.
"""

from __future__ import annotations

import ast
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from codegen import GENERATED, BuildError
from codegen.data import Data
from codegen.subset import BUILTINS, local_names, sdk_modules
from codegen.tables import constants, dialect_tables

HEAD = f"""// {GENERATED}
// @ts-nocheck
import {{ fromJson as from_json, SPACE, toJson as to_json }} from "../core/json.js";
import * as ops from "../core/ops.js";
import {{ tables as tables$ }} from "../core/table.js";
import {{ dialectText }} from "./dialects.js";

let operand$;
const from_table = tables$(dialectText);
"""
DIALECTS = """// {generated}
export const DIALECT_TEXTS: Record<string, () => string> = {{
{texts}}};

export const dialectText = (id: string) => DIALECT_TEXTS[id]();
"""
# What is a name in Python, and here is none or is taken.
RESERVED = {
    "arguments", "case", "catch", "const", "debugger", "default", "delete", "do", "enum", "eval", "export", "extends",
    "false", "function", "implements", "instanceof", "interface", "let", "new", "null", "ops", "package",
    "private", "protected", "public", "static", "super", "switch", "this", "throw", "true", "typeof", "var", "void",
}  # fmt: skip
ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
NEGATED = (ast.NotEq, ast.IsNot, ast.NotIn)
BUILT = (ast.ListComp, ast.DictComp)
GIVE_BOOLEANS = {"isinstance", "any", "all", ".startswith", ".endswith"}
GIVE_INTEGERS = {"len", "int", ".count", ".find", ".rfind"}


def javascript_core(root: Path, data: Data) -> str:
    sources = {path.name: path.read_text("utf-8") for path in sdk_modules(root)}
    return javascript_module(sources, constants(data), dialect_tables(data))


def javascript_dialects(data: Data) -> str:
    """Apart from the core, so that the package can also ship a file for each."""
    texts = [f"  {_quoted(name)}: () => {_stored_text(table)},\n" for name, table in dialect_tables(data).items()]
    return DIALECTS.format(generated=GENERATED, texts="".join(texts))


def javascript_module(sources: dict[str, str], tables: dict[str, Any], dialects: dict[str, Any]) -> str:
    modules = {name: ast.parse(source) for name, source in sources.items()}
    used = {name for module in modules.values() for name in _names(module)}
    parts = [HEAD]
    for name, value in tables.items():
        if name in used:
            parts.append(f"export const {name} = tables$(() => {_stored_text(value)});\n")
    parts.append(f"export const DIALECT_TABLES = new Map({_compact([[name, name] for name in dialects])});\n")
    writer = _Writer(set(tables))
    for name, module in modules.items():
        parts.append(f"// {name}\n")
        for node in module.body:
            if isinstance(node, ast.FunctionDef):
                parts.append(writer.function(node))
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) != "TYPE_CHECKING":
                parts.append(f"const {ast.unparse(node.targets[0])} = {writer.value(node.value)};\n")
    return "\n".join(parts)


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _quoted(text: str) -> str:
    """In single quotes, because much of it is JSON."""
    return "'" + json.dumps(text)[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"


def _stored_text(table: Any) -> str:
    """In the form that core/table.ts reads."""
    text = ""

    def stored(value: Any) -> Any:
        nonlocal text
        if isinstance(value, float) or (isinstance(value, int) and not 0 <= value < 2**53):
            raise BuildError(f"a table has the number {value}, and JavaScript's hold only whole ones from 0 to 2**53")
        if isinstance(value, dict):
            members = [each for key, item in value.items() for each in (key, stored(item))]
        elif isinstance(value, list) and (value is table or any(isinstance(item, (dict, list)) for item in value)):
            members = [None, *map(stored, value)]
        else:
            return [stored(item) for item in value] if isinstance(value, list) else value
        text = f"{_compact(members)}\n{text}"
        return -len(text)

    stored(table)
    return _quoted(text)


def _names(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _identifier(name: str) -> str:
    return name + "$" * (name in RESERVED)


def _called(node: ast.expr) -> str:
    """The name of the function that this calls, after a dot if it is a method."""
    if not isinstance(node, ast.Call):
        return ""
    return f".{node.func.attr}" if isinstance(node.func, ast.Attribute) else ast.unparse(node.func)


def _is_boolean(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_boolean, node.values))
    is_not = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_not or isinstance(node, ast.Compare) or _called(node) in GIVE_BOOLEANS


def _is_scalar(node: ast.expr) -> bool:
    """Whatever is equal to it is identical to it."""
    return isinstance(node, (ast.Constant, ast.JoinedStr)) or _called(node) in GIVE_INTEGERS


def _block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for line in lines), "}"]


class _Writer:
    def __init__(self, tables: set[str]) -> None:
        self._tables = tables

    def function(self, node: ast.FunctionDef) -> str:
        parameters = [argument.arg for argument in node.args.args]
        own = [name for name in local_names(node) if name not in parameters]
        lines = [f"let {', '.join(map(_identifier, own))};"] if own else []
        lines += self._statements(node.body)
        if not isinstance(node.body[-1], ast.Return):
            lines.append("return null;")
        head = f"export function {_identifier(node.name)}({', '.join(map(_identifier, parameters))})"
        return "\n".join(_block(head, lines)) + "\n"

    def _statements(self, body: list[ast.stmt]) -> list[str]:
        return [line for node in body for line in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[str]:
        if isinstance(node, ast.Return):
            loops = self._returning(node.value)
            return [f"{{ {loops} }}" if loops else f"return {self.value(node.value)};"]
        if isinstance(node, ast.Assign) and isinstance(node.value, BUILT) and isinstance(node.targets[0], ast.Name):
            return [f"{{ {self._building(node.value)} {self.value(node.targets[0])} = built$; }}"]
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Subscript):
                return [f"ops.set({self._values([target.value, target.slice, node.value])});"]
            return [f"{self.value(target)} = {self.value(node.value)};"] if node.value else []
        if isinstance(node, ast.AugAssign):
            return [f"{self.value(node.target)} = {self.value(ast.BinOp(node.target, node.op, node.value))};"]
        if isinstance(node, ast.If):
            lines = _block(f"if ({self._condition(node.test)})", self._statements(node.body))
            return lines[:-1] + _block("} else", self._statements(node.orelse)) if node.orelse else lines
        if isinstance(node, ast.For):
            head, binding = self._loop(node.target, node.iter)
            return _block(head, [f"{binding};", *self._statements(node.body)])
        if isinstance(node, ast.Expr):
            return [] if isinstance(node.value, ast.Constant) else [f"{self.value(node.value)};"]
        return [f"{ast.unparse(node)};"]  # break and continue

    def _loop(self, target: ast.expr, source: ast.expr) -> tuple[str, str]:
        """Its head, and what binds its names. `for … of` and unpacking take several times the bytecode."""
        head = f"for (let each$ = ops.each({self.value(source)}), at$ = 0; at$ < each$.length; at$++)"
        if isinstance(target, ast.Tuple):
            return head, ", ".join(f"{self.value(name)} = each$[at$][{n}]" for n, name in enumerate(target.elts))
        return head, f"{self.value(target)} = each$[at$]"

    def _returning(self, node: ast.expr | None) -> str | None:
        """Statements that return a comprehension's value. An expression needs a function, which slows the start."""
        if isinstance(node, BUILT):
            return f"{self._building(node)} return built$;"
        if (
            isinstance(node, ast.Call)
            and _called(node) in ("any", "all")
            and isinstance(node.args[0], ast.GeneratorExp)
        ):
            source, is_any = node.args[0], _called(node) == "any"
            step = f"if ({'!' * (not is_any)}{self._condition(source.elt)}) return {_compact(is_any)};"
            return f"{self._loops(source.generators, step)} return {_compact(not is_any)};"
        return None

    def _building(self, node: ast.ListComp | ast.DictComp) -> str:
        if isinstance(node, ast.ListComp):
            empty, step = "[]", f"built$.push({self.value(node.elt)});"
        else:
            empty, step = "new Map()", f"built$.set({self._values([node.key, node.value])});"
        return f"const built$ = {empty}; {self._loops(node.generators, step)}"

    def _loops(self, generators: list[ast.comprehension], step: str) -> str:
        for generator in reversed(generators):
            head, binding = self._loop(generator.target, generator.iter)
            tests = "".join(f"if ({self._condition(test)}) " for test in generator.ifs)
            step = f"{head} {{ const {binding}; {tests}{step} }}"
        return step

    def _condition(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):
            joint = " && " if isinstance(node.op, ast.And) else " || "
            return f"({joint.join(map(self._condition, node.values))})"
        return self.value(node) if _is_boolean(node) else f"ops.isTrue({self.value(node)})"

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        if type(operator) in ORDERINGS:
            return f"{self._integer(left)} {ORDERINGS[type(operator)]} {self._integer(right)}"
        is_negated = isinstance(operator, NEGATED)
        if isinstance(operator, (ast.In, ast.NotIn)):
            return f"{'!' * is_negated}ops.isIn({self._values([left, right])})"
        if isinstance(operator, (ast.Is, ast.IsNot)) and not isinstance(right, ast.Constant):
            return f"{'!' * is_negated}ops.isIdentical({self._values([left, right])})"
        if _is_scalar(left) or _is_scalar(right):
            return f"{self.value(left)} {'!==' if is_negated else '==='} {self.value(right)}"
        return f"{'!' * is_negated}ops.isEqual({self._values([left, right])})"

    def _integer(self, node: ast.expr) -> str:
        is_literal = isinstance(node, ast.Constant) and isinstance(node.value, int)
        return self.value(node) if is_literal or _called(node) in GIVE_INTEGERS else f"ops.whole({self.value(node)})"

    def _values(self, nodes: Iterable[ast.expr | None]) -> str:
        return ", ".join(map(self.value, nodes))

    def value(self, node: ast.expr | None) -> str:
        """An expression that can stand anywhere without more brackets."""
        if node is None:
            return "null"
        if loops := self._returning(node):
            return f"(function () {{ {loops} }})()"
        if isinstance(node, ast.Constant):
            is_large = isinstance(node.value, int) and node.value >= 2**53
            return _quoted(node.value) if isinstance(node.value, str) else _compact(node.value) + "n" * is_large
        if isinstance(node, ast.Name):
            return f"{node.id}()" if node.id in self._tables else _identifier(node.id)
        if isinstance(node, ast.BoolOp):
            return self._condition(node) if _is_boolean(node) else self._chosen_operand(node)
        if isinstance(node, ast.Compare):
            # The core is pure, so the middle of `a < b < c` may be evaluated twice.
            pairs = zip([node.left, *node.comparators], node.ops, node.comparators)
            return f"({' && '.join(self._comparison(*each) for each in pairs)})"
        if isinstance(node, ast.UnaryOp):
            if isinstance(node.op, ast.Not):
                return f"!{self._condition(node.operand)}"
            return f"ops.subtract(0, {self.value(node.operand)})"
        if isinstance(node, ast.IfExp):
            return f"({self._condition(node.test)} ? {self.value(node.body)} : {self.value(node.orelse)})"
        if isinstance(node, ast.BinOp):
            name = "add" if isinstance(node.op, ast.Add) else "subtract"
            return f"ops.{name}({self._values([node.left, node.right])})"
        if isinstance(node, ast.Subscript):
            if isinstance(node.slice, ast.Slice):
                return f"ops.slice({self._values([node.value, node.slice.lower, node.slice.upper])})"
            return f"ops.index({self._values([node.value, node.slice])})"
        return self._call(node) if isinstance(node, ast.Call) else self._container(node)

    def _chosen_operand(self, node: ast.BoolOp) -> str:
        settled = "!" * isinstance(node.op, ast.And) + "ops.isTrue"
        tests = [f"{settled}(operand$ = {self.value(each)}) ? operand$ : " for each in node.values[:-1]]
        return f"({''.join(tests)}{self.value(node.values[-1])})"

    def _call(self, node: ast.Call) -> str:
        if isinstance(node.func, ast.Attribute):
            return f"ops.{node.func.attr}({self._values([node.func.value, *node.args])})"
        name = ast.unparse(node.func)
        if name == "isinstance":
            return f"ops.is{ast.unparse(node.args[1]).title()}({self.value(node.args[0])})"
        return f"{f'ops.{name}' if name in BUILTINS else _identifier(name)}({self._values(node.args)})"

    def _container(self, node: ast.expr) -> str:
        if isinstance(node, ast.JoinedStr):
            parts = [
                f"ops.str({self.value(each.value)})" if isinstance(each, ast.FormattedValue) else self.value(each)
                for each in node.values
            ]
            return f"({' + '.join(parts) or _quoted('')})"
        if isinstance(node, (ast.List, ast.Tuple)):
            return f"[{self._values(node.elts)}]"
        if isinstance(node, ast.Dict):
            text = "new Map()"
            for key, item in zip(node.keys, node.values):  # a missing key is `**`
                text = f"{text}.set({self._values([key, item])})" if key else f"ops.update({text}, {self.value(item)})"
            return text
        raise NotImplementedError(f"line {node.lineno}: {ast.unparse(node)}")
