"""YAML, as far as enabling a plugin needs it: names in a list, under nested tables.

ruamel.yaml reads it and gives the positions. Its writer is not used, because it indents and wraps a whole file anew.
"""

from __future__ import annotations

import functools
import json
import re
import warnings
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from hookonce._documents.brackets import Brackets, Member, indent_at, with_member, with_value, without_member
from hookonce._documents.text import Key, Unreadable, line_end_of

COMMA = re.compile(r"(?:\s|#[^\n]*\n)*,")
COMMENT = re.compile(r"(?:^|\s)#")


def load(text: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _reader().load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(mark and mark.line + 1, getattr(error, "problem", None) or str(error)) from None
    except RecursionError:
        raise
    except Exception as error:  # its constructors let through whatever a bad date, number or key raises
        raise Unreadable(None, f"a value is not valid: {error}") from None


def liberties(text: str) -> dict[str, int]:
    return {}


def insert(text: str, key: Key, value: Any) -> str:
    node = _node(text, key[:-1])
    if node is None or isinstance(node, ScalarNode):
        at, indent = len(text), ""
    elif node.flow_style:
        return with_member(text, _brackets(text, node), key[-1], value)
    else:
        at, indent = _line_end(text, _end(node)), indent_at(text, _members(text, node)[0].start)
    return _with_lines(text, at, [indent + line for line in _lines(key[-1], value)])


def replace(text: str, key: Key, value: Any) -> str:
    node, old = _node(text, key[:-1]), _node(text, key)
    member = _member(text, node, key[-1])
    if old.start_mark.index != old.end_mark.index:
        return with_value(text, member, value)
    if node.flow_style:
        return f"{text[: member.end]} {json.dumps(value)}{text[member.end :]}"
    lines = [indent_at(text, member.start) + line for line in _lines(key[-1], value)[1:]]
    return _with_lines(text, _line_end(text, member.end), lines)


def delete(text: str, key: Key) -> str:
    node = _node(text, key[:-1])
    member = _member(text, node, key[-1])
    if node.flow_style:
        return without_member(text, _brackets(text, node), member)
    start, end = text.rfind("\n", 0, member.start) + 1, _line_end(text, member.end)
    if COMMENT.search(text, member.end, end):
        return text[:start] + indent_at(text, member.start) + text[member.end :].lstrip(" \t")
    before = text[:start] if text[end - 1] == "\n" else text[:start].removesuffix("\n").removesuffix("\r")
    return before + text[end:]


def has_comments(text: str, key: Key) -> bool:
    """Deleting a block's line keeps the comments around it."""
    node = _node(text, key)
    if not key:
        return bool(COMMENT.search(text))
    return bool(node and COMMENT.search(text, node.start_mark.index, node.end_mark.index))


def _reader() -> YAML:
    reader = YAML(typ="safe", pure=True)
    reader.allow_duplicate_keys = False
    return reader


@functools.lru_cache(maxsize=8)
def _tree(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _reader().compose(text)


def _node(text: str, key: Key) -> Any:
    node = _tree(text)
    for step in key:
        node = next((value for name, _, value in _children(node) if name == step), None)
    if key and node is None:
        raise Unreadable(None, f"`{key[-1]}` comes from a merge")
    return node


def _children(node: Any) -> list[tuple[Any, Any, Any]]:
    """Each one's step, the node that it starts with, and its value."""
    if isinstance(node, MappingNode):
        return [(name.value, name, value) for name, value in node.value]
    return [(index, item, item) for index, item in enumerate(node.value)] if isinstance(node, SequenceNode) else []


def _members(text: str, node: Any) -> list[Member]:
    members = []
    for step, first, value in _children(node):
        end = _end(value) if first is value else _pair_end(first, value)
        comma = COMMA.match(text, end)
        members.append(Member(step, first.start_mark.index, value.start_mark.index, end, comma and comma.end() - 1))
    return members


def _member(text: str, node: Any, step: str | int) -> Member:
    for member in _members(text, node):
        if member.step == step:
            return member
    raise Unreadable(None, f"`{step}` comes from a merge")


def _brackets(text: str, node: Any) -> Brackets:
    return Brackets(node.start_mark.index, node.end_mark.index - 1, _members(text, node))


def _end(node: Any) -> int:
    """A block's own mark lies past the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    _, first, value = _children(node)[-1]
    return _end(value) if first is value else _pair_end(first, value)


def _pair_end(name: Any, value: Any) -> int:
    # An empty value has no place of its own, and an alias has that of its anchor.
    is_elsewhere = value.end_mark.index == value.start_mark.index or value.start_mark.index < name.end_mark.index
    return int(name.end_mark.index) + len(":") if is_elsewhere else _end(value)


def _line_end(text: str, position: int) -> int:
    """Past the break of the line in which something ends."""
    return text.find("\n", position - 1) + 1 or len(text)


def _with_lines(text: str, at: int, lines: list[str]) -> str:
    end = line_end_of(text)
    return text[:at] + (end.join(lines) + end if text[at - 1 : at] in ("", "\n") else end + end.join(lines)) + text[at:]


def _lines(step: str | int, value: Any) -> list[str]:
    label = f"{step}:" if isinstance(step, str) else "-"
    if isinstance(value, (dict, list)):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return [label, *(f"  {line}" for name, item in members for line in _lines(name, item))]
    return [f"{label} {value if str(value).isalpha() and load(str(value)) == value else json.dumps(value)}"]
