"""Comparing a command's output with what the manual shows."""

from __future__ import annotations

import re

ANY_LINES = "…"
CHANGING = r"\b[0-9a-f]{10}\b|(?:\d{4}-)?\d\d-\d\d \d\d:\d\d(?::\d\d)?|\d\d:\d\d:\d\d|\d+ ms|(?<=  )\d+(?=  )|─+"


def is_shown_by(shown: str, output: str) -> bool:
    lines = [r"(?:.*\n)*" if line == ANY_LINES else re.escape(line) + "\n" for line in _steady(shown)]
    return re.fullmatch("".join(lines), "".join(f"{line}\n" for line in _steady(output))) is not None


def _steady(text: str) -> list[str]:
    """Without ids and times, and the widths that follow from them."""
    return [" ".join(re.sub(CHANGING, "_", line).split()) for line in text.strip().splitlines()]
