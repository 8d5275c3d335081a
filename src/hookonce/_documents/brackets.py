"""Editing between a pair of brackets, in the style of what is there: all of JSON, and YAML's flow style."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from hookonce._documents.text import Unreadable, line_at, line_end_of

SPACE = " \t\r\n"


@dataclass(frozen=True)
class Member:
    step: str | int
    start: int
    value_start: int
    end: int
    comma: int | None
    """The position of the comma after it."""


@dataclass(frozen=True)
class Brackets:
    open: int
    close: int
    members: list[Member]


def with_member(text: str, brackets: Brackets, step: str | int, value: Any) -> str:
    last = brackets.members[-1] if brackets.members else None
    # After any comments, so that each stays with what it stood beside.
    at = len(text[: brackets.close].rstrip(SPACE))
    label = f"{json.dumps(step)}: " if isinstance(step, str) else ""
    is_one_line = "\n" not in text[brackets.open : brackets.close]
    if is_one_line and (last or ("\n" not in text.strip() and text.strip() != "{}")):
        added = (" " if last else "") + label + json.dumps(value, ensure_ascii=False)
    else:
        outer = indent_at(text, brackets.open)
        starts_a_line = last and "\n" in text[brackets.open : last.start]
        indent = indent_at(text, last.start) if last and starts_a_line else outer + _indent_unit(text)
        written = _spread(text, value, indent) if label else json.dumps(value, ensure_ascii=False)
        added = line_end_of(text) + indent + label + written
        added += line_end_of(text) + outer if is_one_line else ""
    if last is None:
        return text[:at] + added + text[at:]
    if last.comma is None:
        return text[: last.end] + "," + text[last.end : at] + added + text[at:]
    return text[:at] + added + "," + text[at:]


def with_value(text: str, member: Member, value: Any) -> str:
    if isinstance(member.step, str) and "\n" in text[member.value_start : member.end]:
        written = _spread(text, value, indent_at(text, member.start))
    else:
        written = json.dumps(value, ensure_ascii=False)
    return text[: member.value_start] + written + text[member.end :]


def without_member(text: str, brackets: Brackets, member: Member) -> str:
    before, after = text[: member.start], text[member.end :]
    if member.comma is not None:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    elif member != brackets.members[0]:
        comma = brackets.members[brackets.members.index(member) - 1].comma
        if comma is None:
            raise Unreadable(line_at(text, member.start), "a list is written in an unusual way")
        before = before[:comma] + before[comma + 1 :]
    kept = before.rstrip(SPACE)
    # A line break before the member may be what ends a comment.
    if "\n" in before[len(kept) :] and not after.startswith(("\n", "\r\n")):
        return before + after.lstrip(" ")
    return kept + after


def indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "


def _spread(text: str, value: Any, indent: str) -> str:
    """An item of a list keeps to one line, so that a diff shows an entry as one."""
    inner = indent + _indent_unit(text)
    if isinstance(value, dict) and value:
        brackets, parts = "{}", [f"{json.dumps(key)}: {_spread(text, item, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and value:
        brackets, parts = "[]", [json.dumps(item, ensure_ascii=False) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    end = line_end_of(text)
    return brackets[0] + ",".join(end + inner + part for part in parts) + end + indent + brackets[1]
