"""On which line a key stands. The TOML reader gives only values, and a message should point to the place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hookonce._toml import TOMLDecodeError, loads

NAME = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
KEY = rf"{NAME}(?:[ \t]*\.[ \t]*{NAME}){{0,8}}"
# Texts and comments are matched too, so that nothing inside them counts.
STATEMENT = re.compile(
    rf"^[ \t]*(?:\[\[?[ \t]*(?P<table>{KEY})[ \t]*\]\]?(?=[ \t]*(?:#|\r?$))|(?P<key>{KEY})[ \t]*=)"
    r'''|"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\.)*"|\'[^\'\n]*\'|#[^\n]*''',
    re.MULTILINE | re.DOTALL,
)


def statements(text: str) -> Iterator[tuple[list[str], int, bool]]:
    """Each header and key of valid TOML: its steps from the top, where its line starts, and if it is a header."""
    table: list[str] = []
    for found in STATEMENT.finditer(text):
        if found["table"]:
            table = _steps(found["table"])
            yield table, found.start(), True
        elif found["key"]:
            yield [*table, *_steps(found["key"])], found.start(), False


def line_of(text: str, key: Sequence[str], value: object = None) -> int:
    """The key's line, or else that of the nearest table around it. In a list, the line of the `value`."""
    position, depth = 0, 0
    for steps, start, _ in statements(text):
        shared = min(len(steps), len(key))
        if shared > depth and steps[:shared] == list(key[:shared]):
            position, depth = start, shared
    quoted = re.compile(f"[\"']{re.escape(value)}[\"']").search(text, position) if isinstance(value, str) else None
    return text.count("\n", 0, quoted.start() if quoted else position) + 1


def _steps(key: str) -> list[str]:
    try:
        value = loads(f"{key} = 0")
    except TOMLDecodeError:
        return []
    steps = []
    while isinstance(value, dict):
        ((step, value),) = value.items()
        steps.append(step)
    return steps
