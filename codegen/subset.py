"""The subset of Python that the core keeps to, so that it can be translated and mean the same.

The danger is code that translates but differs: `strip()` and `split()` on Unicode spaces, `True == 1`,
negative indexes, and a list that is changed through a second name. So everything is refused that is not
listed here.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from codegen import BuildError

Problem = tuple[ast.AST, str]
NODES = (
    ast.Return, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.For, ast.If, ast.Expr, ast.Continue, ast.Break,
    ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.Compare, ast.Call, ast.Constant, ast.Name, ast.Attribute,
    ast.Dict, ast.List, ast.ListComp, ast.DictComp, ast.GeneratorExp, ast.comprehension, ast.Subscript, ast.Slice,
    ast.JoinedStr, ast.FormattedValue, ast.Tuple, ast.Load, ast.Store,
    ast.And, ast.Or, ast.Not, ast.Add, ast.Sub, ast.USub,
    ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn, ast.Is, ast.IsNot,
)  # fmt: skip
BUILTINS = {"len", "range", "any", "all", "max", "isinstance", "str", "int", "list"}
TYPES = {"str", "int", "bool", "list", "dict"}
FOR_THE_DISPATCHER = ("combine", "outcome", "revise")
CORE_PREFIX = "hookonce._core."
TABLES_MODULE = "hookonce._generated.tables"
HOST_MODULE = "hookonce._json_text"
HOST_NAMES = {"from_json", "from_table", "to_json", "SPACE", "Json", "Object"}
# Each method, with how many arguments it may take.
METHODS = {
    "get": (1, 2), "items": (0,), "append": (1,), "extend": (1,), "pop": (0,),
    "startswith": (1,), "endswith": (1,), "find": (1, 2), "rfind": (1,), "replace": (2,), "join": (1,),
    "count": (1,), "split": (1,), "strip": (1,), "lstrip": (1,), "rstrip": (1,),
}  # fmt: skip
CHANGING_METHODS = {"append", "extend", "pop"}
FRESH = (ast.List, ast.Dict, ast.ListComp, ast.DictComp)


def core_modules(root: Path) -> list[Path]:
    return sorted((root / "src" / "hookonce" / "_core").glob("*.py"))


def sdk_modules(root: Path) -> list[Path]:
    """Those that are translated."""
    return [path for path in core_modules(root) if path.stem not in FOR_THE_DISPATCHER]


def local_names(function: ast.FunctionDef) -> list[str]:
    """In Python a local belongs to the whole function, and only a comprehension has a scope of its own."""
    nodes = list(ast.walk(function))
    scoped = [name for each in nodes if isinstance(each, ast.comprehension) for name in ast.walk(each.target)]
    stored = [each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
    return sorted({each.id for each in stored if each not in scoped})


def check_core(root: Path) -> None:
    problems = check_sources(
        {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in core_modules(root)}
    )
    if problems:
        raise BuildError("\n".join(problems))


def check_sources(sources: dict[str, str]) -> list[str]:
    """One line for each thing outside the subset, with its file and line."""
    modules = {name: ast.parse(source, name).body for name, source in sources.items()}
    definitions = Counter(_defined_name(node) for body in modules.values() for node in body)
    return [
        f"{name}:{getattr(node, 'lineno', statement.lineno)}: {problem}"
        for name, body in modules.items()
        for statement in body
        for node, problem in _statement_problems(statement, body, definitions)
    ]


def _defined_name(node: ast.stmt) -> str | None:
    if isinstance(node, ast.FunctionDef):
        return node.name
    if isinstance(node, ast.Assign) and ast.unparse(node) != "TYPE_CHECKING = False":
        return ast.unparse(node.targets[0])
    return None


def _statement_problems(node: ast.stmt, module: list[ast.stmt], definitions: Counter[str | None]) -> Iterator[Problem]:
    name = _defined_name(node)
    if name is not None and definitions[name] > 1:
        yield node, f"{name} is defined twice in the core"
    if isinstance(node, ast.FunctionDef):
        imported = {alias.name for each in module if isinstance(each, ast.ImportFrom) for alias in each.names}
        functions = {each.name for each in module if isinstance(each, ast.FunctionDef)}
        yield from _function_problems(node, functions | {each for each in imported if each.islower()})
    elif isinstance(node, ast.Assign):
        if not (name or "TYPE_CHECKING").isupper() or not _is_literal(node.value):
            yield node, "a module may only assign literals to UPPER_CASE names"
        yield from _body_problems([node.value], set())
    elif any(_defined_name(earlier) for earlier in module[: module.index(node)]):
        yield node, "only functions and constants may follow the imports"
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING" and not node.orelse:
        for each in node.body:
            yield from _import_problems(each)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield from _import_problems(node)


def _is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except ValueError:
        return False
    return True


def _import_problems(node: ast.stmt) -> Iterator[Problem]:
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        yield node, f"{type(node).__name__} is outside the subset"
        return
    module = getattr(node, "module", None) or ""
    is_host = module == HOST_MODULE and {alias.name for alias in node.names} <= HOST_NAMES
    if not (is_host or module in ("__future__", TABLES_MODULE) or module.startswith(CORE_PREFIX)) or any(
        a.asname for a in node.names
    ):
        yield node, "the core imports only itself, the tables and JSON text, without `as`"


def _function_problems(function: ast.FunctionDef, callable_names: set[str]) -> Iterator[Problem]:
    arguments = function.args
    if function.decorator_list or arguments.defaults or arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        yield function, "a function takes plain positional arguments, and has no decorator"
    yield from _body_problems(function.body, callable_names)
    yield from _change_problems(function)


def _walk(node: ast.AST, parent: ast.AST | None) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """Each node with its parent. Annotations are not code."""
    yield node, parent
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from _walk(child, node)


def _body_problems(body: list[ast.stmt] | list[ast.expr], callable_names: set[str]) -> Iterator[Problem]:
    for statement in body:
        for node, parent in _walk(statement, None):
            problem = _node_problem(node, parent, callable_names)
            if problem:
                yield (node if hasattr(node, "lineno") else parent or statement), problem


def _node_problem(node: ast.AST, parent: ast.AST | None, callable_names: set[str]) -> str | None:
    is_called = isinstance(parent, ast.Call) and parent.func is node
    if not isinstance(node, NODES):
        return f"{type(node).__name__} is outside the subset"
    if isinstance(node, ast.Constant) and not isinstance(node.value, (str, int, type(None))):
        return "only text, whole numbers, booleans and None may be written"
    if isinstance(node, ast.Tuple) and not (isinstance(parent, (ast.For, ast.comprehension)) and parent.target is node):
        return "a tuple may only unpack `items()`"
    if isinstance(node, ast.Attribute) and not is_called:
        return "an attribute may only be a method that is called"
    if isinstance(node, ast.Name) and node.id in callable_names and not is_called:
        return "a function is not a value"
    if isinstance(node, ast.GeneratorExp) and not ast.unparse(parent or node).startswith(("any(", "all(")):
        return "a generator may only feed any() or all()"
    if (
        isinstance(node, ast.UnaryOp)
        and isinstance(node.op, ast.USub)
        and isinstance(parent, (ast.Subscript, ast.Slice))
    ):
        return "an index may not be negative"
    if isinstance(node, ast.Assign) and len(node.targets) > 1:
        return "an assignment has one target"
    if isinstance(node, ast.Slice) and node.step:
        return "a slice has no step"
    if isinstance(node, ast.FormattedValue) and (node.format_spec or node.conversion != -1):
        return "an f-string has no format or conversion"
    if isinstance(node, ast.For) and node.orelse:
        return "a loop has no else"
    if isinstance(node, ast.Compare) and _equates_boolean(node):
        return "compare with a boolean by `is`: in Python, True == 1"
    return _call_problem(node, callable_names) if isinstance(node, ast.Call) else None


def _equates_boolean(node: ast.Compare) -> bool:
    sides = [node.left, *node.comparators]
    has_boolean = any(isinstance(side, ast.Constant) and isinstance(side.value, bool) for side in sides)
    return has_boolean and any(isinstance(operator, (ast.Eq, ast.NotEq)) for operator in node.ops)


def _call_problem(call: ast.Call, callable_names: set[str]) -> str | None:
    if isinstance(call.func, ast.Attribute):
        if len(call.args) not in METHODS.get(call.func.attr, ()):
            return f".{call.func.attr}() with {len(call.args)} arguments is outside the subset"
        return None
    name = ast.unparse(call.func)
    if name not in BUILTINS | callable_names:
        return f"{name}() is outside the subset"
    if name == "isinstance" and ast.unparse(call.args[1]) not in TYPES:
        return f"isinstance takes one of: {', '.join(sorted(TYPES))}"
    return None


def _change_problems(function: ast.FunctionDef) -> Iterator[Problem]:
    """Only a local that always holds a new list or dict, and has no second name, may be changed."""
    nodes = list(ast.walk(function))
    assignments = [
        (node.targets[0] if isinstance(node, ast.Assign) else node.target, node.value)
        for node in nodes
        if isinstance(node, (ast.Assign, ast.AnnAssign))
    ]
    fresh = [target for target, value in assignments if isinstance(value, FRESH)]
    stored = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    shared = {argument.arg for argument in function.args.args}
    shared |= {node.id for node in stored if node not in fresh}
    shared |= {value.id for _, value in assignments if isinstance(value, ast.Name)}
    owned = {node.id for node in stored} - shared
    counters = {ast.unparse(target) for target, value in assignments if value and ast.unparse(value).isdigit()} - {
        argument.arg for argument in function.args.args
    }
    for node in nodes:
        changed = None
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            changed = node.value
        if isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS:
            changed = node.value
        if isinstance(node, ast.AugAssign) and ast.unparse(node.target) not in counters:
            changed = node.target
        if changed is not None and ast.unparse(changed) not in owned:
            yield node, f"{ast.unparse(changed)} may be shared, so it must not be changed in place"
