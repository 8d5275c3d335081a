"""What the formats have in common: keys, lines, and the error for a text that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Union

Key = Sequence[Union[str, int]]
"""The steps that lead to a value."""


class Unreadable(Exception):
    def __init__(self, line: int | None, why: str) -> None:
        super().__init__(why)
        self.line = line


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_end_of(text: str) -> str:
    found = re.search(r"\r?\n", text)
    return found[0] if found else "\n"
