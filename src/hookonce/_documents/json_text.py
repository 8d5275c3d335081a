"""JSON, with comments and trailing commas. Both are blanked out, and the standard parser reads what is left."""

from __future__ import annotations

import functools
import json
import re
from typing import Any, NoReturn

from hookonce._documents.brackets import SPACE, Brackets, Member, with_member, with_value, without_member
from hookonce._documents.text import Key, Unreadable, line_at, line_end_of

# Each may lack its end, so that a broken text is passed over once.
STRING = r'"(?:[^"\\\n]|\\.)*"?'
COMMENT = re.compile(rf"{STRING}|(//[^\r\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
TRAILING_COMMA = re.compile(rf"{STRING}|[\[{{][{SPACE}]*,|(,)(?=[{SPACE}]*[\]}}])", re.DOTALL)
CONSTANT = re.compile(rf"{STRING}|(NaN|Infinity)", re.DOTALL)
SPACES = re.compile(f"[{SPACE}]*")


def load(text: str) -> Any:
    def refuse(name: str) -> NoReturn:
        raise Unreadable(_first_line(CONSTANT, strict), f"{name} is not JSON")

    strict = _strict(text)
    try:
        value = json.loads(strict, parse_constant=refuse) if strict.strip(SPACE) else {}
    except json.JSONDecodeError as error:
        raise Unreadable(error.lineno, error.msg) from None
    except ValueError as error:  # a number with thousands of digits
        raise Unreadable(None, str(error)) from None
    if value is None:
        raise Unreadable(1, "it should hold a table of settings")
    return value


def liberties(text: str) -> dict[str, int]:
    lines = {
        "comments": _first_line(COMMENT, text),
        "trailing commas": _first_line(TRAILING_COMMA, _blanked(COMMENT, text)),
    }
    return {name: line for name, line in lines.items() if line}


def insert(text: str, key: Key, value: Any) -> str:
    if not _strict(text).strip(SPACE):
        end = line_end_of(text)
        text += ("" if text[-1:] in ("", "\n") else end) + "{}" + end
    return with_member(text, _brackets(text, key[:-1]), key[-1], value)


def replace(text: str, key: Key, value: Any) -> str:
    return with_value(text, _member(text, _brackets(text, key[:-1]), key[-1]), value)


def delete(text: str, key: Key) -> str:
    brackets = _brackets(text, key[:-1])
    return without_member(text, brackets, _member(text, brackets, key[-1]))


def has_comments(text: str, key: Key) -> bool:
    if key:
        member = _member(text, _brackets(text, key[:-1]), key[-1])
        text = text[member.start : member.end]
    return _first_line(COMMENT, text) is not None


@functools.lru_cache(maxsize=64)
def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for what the pattern's group matches, so that positions and lines stay."""
    return pattern.sub(lambda found: re.sub("[^\n]", " ", found[0]) if found[1] else found[0], text)


def _strict(text: str) -> str:
    return _blanked(TRAILING_COMMA, _blanked(COMMENT, text))


def _first_line(pattern: re.Pattern[str], text: str) -> int | None:
    return next((line_at(text, found.start()) for found in pattern.finditer(text) if found[1]), None)


def _member(text: str, brackets: Brackets, step: str | int) -> Member:
    first, *others = [member for member in brackets.members if member.step == step]
    if others:
        raise Unreadable(line_at(text, others[0].start), f"it has `{step}` twice")
    return first


def _brackets(text: str, key: Key) -> Brackets:
    bare, strict = _blanked(COMMENT, text), _strict(text)
    brackets = _brackets_at(bare, strict, _skip(bare, 0))
    for step in key:
        brackets = _brackets_at(bare, strict, _member(text, brackets, step).value_start)
    return brackets


def _brackets_at(bare: str, strict: str, start: int) -> Brackets:
    """`bare` still has its trailing commas."""
    decode = json.JSONDecoder().raw_decode
    members: list[Member] = []
    position = _skip(bare, start + 1)
    while bare[position] not in "]}":
        step: str | int = len(members)
        value_start = position
        if bare[start] == "{":
            step, after_name = decode(strict, position)
            value_start = _skip(bare, _skip(bare, after_name) + 1)
        end = decode(strict, value_start)[1]
        after = _skip(bare, end)
        has_comma = bare[after] == ","
        members.append(Member(step, position, value_start, end, after if has_comma else None))
        position = _skip(bare, after + has_comma)
    return Brackets(start, position, members)


def _skip(text: str, position: int) -> int:
    spaces = SPACES.match(text, position)
    return spaces.end() if spaces else position
