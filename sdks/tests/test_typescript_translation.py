"""All of the subset means in JavaScript what it does in Python, also the parts that the core does not use yet."""

import itertools
import json
import shutil

import pytest

from codegen import BuildError
from codegen.javascript import javascript_module
from codegen.subset import check_sources
from codegen.tools import run_tool
from hookonce._json_text import to_json
from sdks.tests.typescript_tools import SDK, bundled

TEXTS = ["", "a", "$&", " a😀é😀b ", "😀", "😁", "__proto__", "1"]
NUMBERS = [0, 1, 3, 2**53 - 1, 2**53, 10**30]
LISTS = [[], ["a"], ["😀", "a", ""], [["a"]], [{"a": None}]]
DICTS = [{}, {"a": None}, {"2": "b", "1": "", "__proto__": "a"}, {"1": "", "__proto__": "a", "2": "b"}]
ANY = [None, *TEXTS[:3], *NUMBERS[:2], 10**30, *LISTS, *DICTS]
# Bodies of a function of `a` and `b`, under the values to call it with.
BODIES = [
    (TEXTS, TEXTS, [
        "return [a + b, a == b, a in b, len(a), f'{a}-{len(b)}', f'', list(a), b.join(a), str(a)]",
        "return [a.find(b), a.rfind(b), a.startswith(b), a.endswith(b), a.strip(b), a.lstrip(b), a.rstrip(b)]",
        "return [a.split(b), a.count(b), a.replace(b, '$&'), a.find(b, 3), a[a.find(b) + 1 :]] if b else a",
        "return [[a for a in a if a != b], [c + d for c in b for d in a], {a: b for a in a}, a]",
        "arguments = a\nnew = a\nfor this in b:\n    if this == 'é':\n        break\n    new = new + this\n"
        "return [new, arguments]",
    ]),
    (TEXTS + LISTS, NUMBERS[:3], ["return [a[b:], a[:b], a[1:b], a[b], len(a)]", "return [a[b:], a[2:b]]"]),
    (NUMBERS, NUMBERS, [
        "return [a + b, a - b, -a, a < b, 0 < a <= b, a == b, max(a, b), max([a, b]), f'{a}', int(str(a)) == a]",
        "return [a == 9007199254740992, a - 1 == b, isinstance(a + b, int), 1 - -a]",
    ]),
    (NUMBERS[:3], NUMBERS[:3], [
        "return [list(range(a)), list(range(a, b)), list(range(b, a, -1))]",
        "c = [0, 0, 0]\nc[a] = b\nc.extend(c)\nc.append(c.pop() + 1)\nn = 0\nn += a\nn -= b\nreturn [c, n]",
    ]),
    (ANY, ANY, [
        "return [a or b, a and b, not a, a or b or 'c', (a and b) or (b and a), a if b else None, not a == b]",
        "return [a == b, a != b, a in [b], a not in [b, 'a'], a is None, any([a, b]), all([a, b])]",
        "return [isinstance(a, str), isinstance(a, int), isinstance(a, list), isinstance(a, dict)]",
        "return [isinstance(a, bool), isinstance(not a, bool), isinstance(not a, int)]",
        "return [any(c for c in [a, b]), all(not c for c in [a, b] if c != ''), len(a)]",
        "if a:\n    return\nelif b:\n    c: int\n    c = 1\n    return c",
    ]),
    (DICTS, DICTS, ["return [{**a, 'a': 1, **b}, {key: item for key, item in a.items() if key not in b}, list(a)]"]),
    (DICTS, TEXTS, ["return [a.get(b), a.get(b, 1), b in a, len(a)]", "c = {**a}\nc[b] = a[b] or b\nreturn [c, a]"]),
]  # fmt: skip
RUNNER = """
import * as functions from "./generated/core.js";
import { fromJson, toJson } from "./core/json.js";

for (const [name, a, b] of fromJson(require("node:fs").readFileSync("calls.json", "utf8"))) {
  try {
    console.log(toJson(functions[name](a, b)));
  } catch {
    console.log("raises");
  }
}
"""


def pythons(function, a, b):
    try:
        return to_json(function(a, b))
    except (LookupError, TypeError):
        return "raises"


def results_of(source, tables, calls, tmp_path):
    folder = shutil.copytree(SDK / "src", tmp_path / "src")
    (folder / "generated/core.ts").write_text(javascript_module({"cases.py": source}, tables, {}), "utf-8")
    (folder / "runner.ts").write_text(RUNNER)
    (folder / "calls.json").write_text(json.dumps(calls))
    return run_tool("node", bundled(folder / "runner.ts", folder), cwd=folder).split("\n")


def test_each_construct_means_the_same(tmp_path):
    cases = [(body, firsts, seconds) for firsts, seconds, bodies in BODIES for body in bodies]
    source = "".join(f"def f{n}(a, b):\n    " + case[0].replace("\n", "\n    ") + "\n" for n, case in enumerate(cases))
    assert check_sources({"cases.py": source}) == []
    calls = [(f"f{n}", *pair) for n, (_, *values) in enumerate(cases) for pair in itertools.product(*values)]
    functions = {}
    exec(source, functions)
    results = results_of(source, {}, calls, tmp_path)
    assert len(results) == len(calls)
    differences = [(*call, own) for call, own in zip(calls, results) if own != pythons(functions[call[0]], *call[1:])]
    assert differences == []


def test_a_table_reads_as_in_python(tmp_path):
    tables = {
        "KEYS": {"2": 0, "1": {"__proto__": [None, "a\n"]}},
        "NESTED": [[], [{}], [[None]]],
        "FLAT": [1],
    }
    source = "def f(a, b):\n    return [KEYS, NESTED, FLAT, {**KEYS}, [b for a, b in KEYS.items()], KEYS == {**KEYS}]"
    functions = dict(tables)
    exec(source, functions)
    assert results_of(source, tables, [("f", 0, 0)], tmp_path) == [to_json(functions["f"](0, 0))]


@pytest.mark.parametrize("number", [-1, 2**60, 1.0])
def test_a_number_that_a_table_cannot_hold_fails_the_build(number):
    with pytest.raises(BuildError, match="a table has the number"):
        javascript_module({"uses.py": "def f():\n    return TABLE"}, {"TABLE": {"a": [number]}}, {})
