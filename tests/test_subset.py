import pytest

from codegen import ROOT
from codegen.subset import check_core, check_sources


def problems(body):
    return check_sources({"core/x.py": "def f(a, b):\n    " + body.replace("\n", "\n    ")})


def test_the_core_keeps_to_the_subset():
    assert check_core(ROOT) is None


def test_ordinary_code_is_accepted():
    assert (
        problems("out = []\nfor k, v in a.items():\n    out.append(f'{k}')\nreturn [x for x in out if f(x, b)]") == []
    )


@pytest.mark.parametrize(
    "body",
    [
        "class A: pass",
        "raise a",
        "try: a\nfinally: b",
        "while a: b",
        "return lambda: a",
        "def g(): return a",
        "import re",
        "return a.strip()",
        "return a.split()",
        "return a.splitlines()",
        "return a.lower()",
        "return a[-1]",
        "return a[:-1]",
        "return a[::2]",
        "return a == True",
        "return 1.5",
        "return a * 2",
        "return a, b",
        "return {a}",
        "return f'{a!r}'",
        "return sorted(a)",
        "return a(b)",
        "return f",
        "return f(a, b=b)",
        "return [*a]",
        "return a.b",
        "return isinstance(a, float)",
        "return (x for x in a)",
        "a.append(1)",
        "a['k'] = 1",
        "a += [1]",
        "c = a; c.append(1)",
        "c = []; d = c; c.append(1)",
        "c = d = 0",
        "c = [a]; c[0].append(1)",
        "global x",
    ],
)
def test_anything_else_is_refused_with_file_and_line(body):
    assert problems(body)[0].startswith("core/x.py:2: ")


@pytest.mark.parametrize(
    "source", ["import re", "from os import sep", "cache = {}", "A = len('a')", "def f(a=1): return a", "A = 1\nA = 2"]
)
def test_a_module_holds_only_functions_and_constants(source):
    assert check_sources({"core/x.py": source})[0].startswith("core/x.py:1: ")
