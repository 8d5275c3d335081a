"""Translating the core into Rust, over the one dynamic value type of sdks/rust/src/values/value.rs.

codegen/subset.py has refused all that this does not handle. Each expression is written in one of three ways:
as a value (`Value`), as a reference (`&Value`), or as a condition (`bool`).
"""

from __future__ import annotations

import ast
import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from codegen import GENERATED
from codegen.data import Data
from codegen.rust_tables import rust_tables, rust_text
from codegen.subset import local_names, sdk_modules
from codegen.tables import constants, dialect_tables

HEAD = f"""// {GENERATED}
//! src/hookonce/_core, translated from Python.
#![allow(non_snake_case, unused_assignments, unused_mut, unused_parens, unused_variables, clippy::all)]

use super::tables::*;
use crate::values::json::{{from_json, from_table, to_json, SPACE}};
use crate::values::ops;
use crate::values::value::Value;
"""
ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
RELATIONS = {
    ast.Eq: "ops::equal", ast.NotEq: "!ops::equal", ast.Is: "ops::identical", ast.IsNot: "!ops::identical",
    ast.In: "ops::is_in", ast.NotIn: "!ops::is_in",
}  # fmt: skip
OPERATORS = {ast.Add: "add", ast.Sub: "subtract"}
OPTIONAL_SECOND_ARGUMENT = {"get", "find"}
NULL = "Value::Null"


def translated_core(root: Path, data: Data) -> dict[str, str]:
    """The files of sdks/rust/src/generated/, by name."""
    parts = [HEAD]
    for name, body in _modules(root).items():
        parts += [f"// {name}\n", *(_Function(node).text() for node in body if isinstance(node, ast.FunctionDef))]
    return {"core.rs": "\n".join(parts), **rust_tables(core_tables(root, data))}


def core_tables(root: Path, data: Data) -> dict[str, Any]:
    """The tables and constants that the core uses. Each dialect is a value here, where Python has JSON text."""
    statements = [each for body in _modules(root).values() for each in body]
    used = {node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name)}
    tables = {**constants(data), "DIALECT_TABLES": dialect_tables(data)}
    for node in statements:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) != "TYPE_CHECKING":
            tables[ast.unparse(node.targets[0])] = ast.literal_eval(node.value)
    return {name: value for name, value in tables.items() if name in used}


def _modules(root: Path) -> dict[str, list[ast.stmt]]:
    return {path.name: ast.parse(path.read_text("utf-8")).body for path in sdk_modules(root)}


def _scalar(value: object) -> str:
    if isinstance(value, str):
        return f"Value::Literal({rust_text(value)})"
    if isinstance(value, bool):
        return f"Value::Bool({json.dumps(value)})"
    return NULL if value is None else f"Value::Int({value})"


def _block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(textwrap.indent(line, "    ") for line in lines), "}"]


class _Function:
    def __init__(self, node: ast.FunctionDef) -> None:
        self._node = node

    def text(self) -> str:
        names = [argument.arg for argument in self._node.args.args]
        lines = [
            f"let mut v_{name} = {f'v_{name}.clone()' if name in names else NULL};" for name in local_names(self._node)
        ]
        lines += self._statements(self._node.body)
        if not isinstance(self._node.body[-1], ast.Return):
            lines.append(NULL)
        parameters = ", ".join(f"v_{name}: &Value" for name in names)
        return "\n".join(_block(f"pub fn {self._node.name}({parameters}) -> Value", lines)) + "\n"

    def _statements(self, body: list[ast.stmt]) -> list[str]:
        return [line for node in body for line in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[str]:
        if isinstance(node, ast.Return):
            return [f"return {self._value(node.value) if node.value else NULL};"]
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Subscript):
                return [self._change(target.value, "set", [target.slice, node.value])]
            return [f"v_{ast.unparse(target)} = {self._value(node.value)};"]
        if isinstance(node, ast.AugAssign):
            return [f"v_{ast.unparse(node.target)} = {self._value(ast.BinOp(node.target, node.op, node.value))};"]
        if isinstance(node, ast.If):
            lines = _block(f"if {self._condition(node.test)}", self._statements(node.body))
            return lines[:-1] + _block("} else", self._statements(node.orelse)) if node.orelse else lines
        if isinstance(node, ast.For):
            names = [each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)]
            lines = [f"v_{name} = next_{name};" for name in names] + self._statements(node.body)
            return _block(self._loop(node.target, node.iter, "next_"), lines)
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            return [self._change(node.value.func.value, node.value.func.attr, node.value.args)]
        if isinstance(node, (ast.Continue, ast.Break)):
            return [f"{ast.unparse(node)};"]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return []
        raise NotImplementedError(f"line {node.lineno}: {ast.unparse(node)}")

    def _change(self, owner: ast.expr, method: str, arguments: list[ast.expr]) -> str:
        values = "".join(f"let a{index} = {self._value(each)}; " for index, each in enumerate(arguments))
        names = "".join(f", a{index}" for index in range(len(arguments)))
        return f"{{ {values}ops::{method}(&mut v_{ast.unparse(owner)}{names}); }}"

    def _loop(self, target: ast.expr, source: ast.expr, prefix: str) -> str:
        if isinstance(target, ast.Tuple) and isinstance(source, ast.Call) and isinstance(source.func, ast.Attribute):
            names = ", ".join(prefix + ast.unparse(each) for each in target.elts)
            return f"for ({names}) in ops::items({self._reference(source.func.value)})"
        return f"for {prefix}{ast.unparse(target)} in ops::each({self._reference(source)})"

    def _comprehension(self, generators: list[ast.comprehension], innermost: str) -> str:
        for generator in reversed(generators):
            for test in reversed(generator.ifs):
                innermost = f"if {self._condition(test)} {{ {innermost} }}"
            innermost = f"{self._loop(generator.target, generator.iter, 'v_')} {{ {innermost} }}"
        return innermost

    def _reference(self, node: ast.expr | None) -> str:
        if isinstance(node, ast.Name) and not node.id.isupper():
            return f"&v_{node.id}"
        return f"&{self._value(node) if node else NULL}"

    def _references(self, nodes: Sequence[ast.expr | None]) -> str:
        return ", ".join(self._reference(node) for node in nodes)

    def _operation(self, name: str, arguments: Sequence[ast.expr | None]) -> str:
        return f"ops::{name}({self._references(arguments)})"

    def _condition(self, node: ast.expr) -> str:
        return self._test(node) or f"ops::is_true({self._reference(node)})"

    def _test(self, node: ast.expr) -> str | None:
        """The condition, for an expression that needs no value to be one."""
        if isinstance(node, ast.BoolOp):
            return (
                "(" + (" && " if isinstance(node.op, ast.And) else " || ").join(map(self._condition, node.values)) + ")"
            )
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return f"!{self._condition(node.operand)}"
        if isinstance(node, ast.Compare):
            # The core is pure, so the middle of `a < b < c` may be evaluated twice.
            pairs = zip([node.left, *node.comparators], node.ops, node.comparators)
            return "(" + " && ".join(self._comparison(*each) for each in pairs) + ")"
        name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Call) and name == "isinstance":
            return self._operation(f"is_{ast.unparse(node.args[1])}", node.args[:1])
        if isinstance(node, ast.Call) and name in ("any", "all") and isinstance(node.args[0], ast.GeneratorExp):
            found = f"if {'!' * (name == 'all')}{self._condition(node.args[0].elt)} {{ return true; }}"
            return f"{'!' * (name == 'all')}(|| {{ {self._comprehension(node.args[0].generators, found)} false }})()"
        return None

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        if type(operator) in ORDERINGS:
            return f"{self._operation('order', [left, right])} {ORDERINGS[type(operator)]} 0"
        if isinstance(operator, (ast.In, ast.NotIn)) and isinstance(right, ast.List):  # without building the list
            negation = "!" * isinstance(operator, ast.NotIn)
            return f"{negation}ops::is_among({self._reference(left)}, &[{self._references(right.elts)}])"
        return f"{RELATIONS[type(operator)]}({self._references([left, right])})"

    def _value(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return _scalar(node.value)
        if isinstance(node, ast.Name):
            return f"{node.id}()" if node.id.isupper() else f"v_{node.id}.clone()"
        if isinstance(node, ast.BoolOp):
            settled = "!" * isinstance(node.op, ast.And) + "ops::is_true(&first)"
            text = self._value(node.values[-1])
            for each in reversed(node.values[:-1]):
                text = f"({{ let first = {self._value(each)}; if {settled} {{ first }} else {{ {text} }} }})"
            return text
        if test := self._test(node):
            return f"Value::Bool({test})"
        if isinstance(node, ast.IfExp):
            yes, no = self._value(node.body), self._value(node.orelse)
            return f"(if {self._condition(node.test)} {{ {yes} }} else {{ {no} }})"
        if isinstance(node, ast.BinOp):
            return self._operation(OPERATORS[type(node.op)], [node.left, node.right])
        if isinstance(node, ast.UnaryOp):
            return self._operation("subtract", [ast.Constant(0), node.operand])
        if isinstance(node, ast.Subscript):
            if isinstance(node.slice, ast.Slice):
                return self._operation("slice", [node.value, node.slice.lower, node.slice.upper])
            return self._operation("index", [node.value, node.slice])
        return self._call(node) if isinstance(node, ast.Call) else self._container(node)

    def _call(self, node: ast.Call) -> str:
        if isinstance(node.func, ast.Attribute):
            padding = [None] * (node.func.attr in OPTIONAL_SECOND_ARGUMENT and len(node.args) == 1)
            return self._operation(node.func.attr, [node.func.value, *node.args, *padding])
        name = ast.unparse(node.func)
        if name in ("len", "range", "max", "str", "int", "list"):
            return self._operation(f"{name}_of", node.args)
        return f"{name}({self._references(node.args)})"

    def _container(self, node: ast.expr) -> str:
        if isinstance(node, ast.JoinedStr):
            parts = [each.value if isinstance(each, ast.FormattedValue) else each for each in node.values]
            return f"ops::format(&[{self._references(parts)}])"
        if isinstance(node, ast.List):
            return f"ops::list(&[{self._references(node.elts)}])"
        if isinstance(node, ast.Dict):  # a missing key is `**`
            pairs = ", ".join(f"({self._references(pair)})" for pair in zip(node.keys, node.values))
            return f"ops::dict(&[{pairs}])"
        if isinstance(node, ast.ListComp):
            empty, step = "list", f"ops::append(&mut built, {self._value(node.elt)});"
        elif isinstance(node, ast.DictComp):
            empty, step = "dict", f"ops::set(&mut built, {self._value(node.key)}, {self._value(node.value)});"
        else:
            raise NotImplementedError(f"line {node.lineno}: {ast.unparse(node)}")
        return f"({{ let mut built = ops::{empty}(&[]); {self._comprehension(node.generators, step)} built }})"
