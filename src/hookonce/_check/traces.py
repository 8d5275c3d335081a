"""Reading a trace. `_core/trace.py` makes its lines."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookonce._core.trace import TRACE_VERSION

RECORD_START = '{"hookonceTrace":'
KINDS = {"hookonceTrace": int, "time": int, "durationMs": int, "response": dict, "event": dict, "payload": dict}


@dataclass(frozen=True)
class TraceLine:
    number: int
    record: dict[str, Any] | None
    problem: str | None = None
    """Why the line, or a part of it, cannot be read."""


def read_trace(path: Path) -> Iterator[TraceLine]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, text in enumerate(file, 1):
            if text.strip():
                yield _line(number, text)


def _line(number: int, text: str) -> TraceLine:
    """After a write that a full disk cut short, the next record follows on the same line."""
    start = 0
    while start >= 0:
        try:
            record = json.loads(text[start:], parse_int=_whole_number)
        except (ValueError, RecursionError):
            start = text.find(RECORD_START, start + 1)
            continue
        version = record.get("hookonceTrace") if isinstance(record, dict) else None
        if isinstance(version, int) and version > TRACE_VERSION:
            return TraceLine(number, None, f"it is of version {version}, which needs a later hookonce")
        if version is None or not all(isinstance(record.get(key), kind) for key, kind in KINDS.items()):
            break
        return TraceLine(number, record, "an earlier record on it was cut short" if start else None)
    return TraceLine(number, None, "it is no whole record of a trace")


def _whole_number(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:  # too many digits for Python
        return text
