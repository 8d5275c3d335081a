"""No test file is skipped whole, on any system."""

import importlib
from pathlib import Path

import pytest

FILES = sorted(path.stem for path in Path(__file__).parent.glob("test_*.py"))


def skips_of(owner):
    marks = getattr(owner, "pytestmark", [])
    return [mark for mark in (marks if isinstance(marks, list) else [marks]) if mark.name in ("skip", "skipif")]


@pytest.mark.core
@pytest.mark.parametrize("name", FILES)
def test_some_test_of_each_file_runs_here_and_no_mark_could_skip_them_all(name):
    try:
        module = importlib.import_module(f"tests.{name}")
    except pytest.skip.Exception:
        pytest.fail("it skips itself")
    tests = [test for key, test in vars(module).items() if key.startswith("test_")]
    assert skips_of(module) == []
    assert any(all(mark.name == "skipif" and not mark.args[0] for mark in skips_of(test)) for test in tests)
