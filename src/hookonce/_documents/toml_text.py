"""TOML, as far as hooks need it: mostly the items of a top-level list of tables.

tomlkit reads it, and edits an inline list or any other key. `[[tables]]` at the top are cut as lines, because tomlkit
gathers those that stand apart, and deletes the comments that follow one along with it.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from hookonce._documents.text import Key, Unreadable, line_end_of

STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\.)*"|\'[^\'\n]*\'|#[^\r\n]*', re.DOTALL
)
HEADER = re.compile(r"^[ \t]*\[", re.MULTILINE)


def load(text: str) -> Any:
    return _parse(text).unwrap()


def liberties(text: str) -> dict[str, int]:
    return {}


def insert(text: str, key: Key, value: Any) -> str:
    if not _is_in_top_list(key, value):
        return _edited(
            text, key, lambda above, last: above.append(value) if last == len(above) else above.update({last: value})
        )
    document, name = _parse(text), str(key[0])
    items = document.get(name)
    if isinstance(items, Array):
        items.append(_inline(value))
        return document.as_string()
    end = line_end_of(text)
    for table in value if len(key) == 1 else [value]:
        text += (end if text else "") + _table(name, table, end) + (end if text[-1:] in ("", "\n") else "")
    return text


def replace(text: str, key: Key, value: Any) -> str:
    if not _is_in_top_list(key, value):
        return _edited(text, key, lambda above, last: above.__setitem__(last, value))
    document = _parse(text)
    items = document[str(key[0])]
    if isinstance(items, Array):
        items[int(key[1])] = _inline(value)
        return document.as_string()
    start, end = _span(text, key)
    return text[:start] + _table(str(key[0]), value, line_end_of(text)) + text[end:]


def delete(text: str, key: Key) -> str:
    if not _is_in_top_list(key, []):
        return _edited(text, key, lambda above, last: above.__delitem__(last))
    document = _parse(text)
    items = document[str(key[0])]
    if len(key) == 1:
        del document[str(key[0])]
    elif isinstance(items, Array):
        del items[int(key[1])]
    else:
        start, end = _span(text, key)
        before, after = text[:start], text[end:]
        if before.endswith(("\n\n", "\n\r\n")) or not after or before in ("\n", "\r\n"):
            before = before.removesuffix("\n").removesuffix("\r")
        return before + re.sub(r"\A(\r?\n)" if before else r"\A(\r?\n){1,2}", "", after)
    return document.as_string()


def has_comments(text: str, key: Key) -> bool:
    return any(found[0].startswith("#") for found in STRING_OR_COMMENT.finditer(text))


def _is_in_top_list(key: Key, value: Any) -> bool:
    return isinstance(value, list) if len(key) == 1 else len(key) == 2 and isinstance(key[1], int)


def _edited(text: str, key: Key, change: Callable[[Any, str | int], object]) -> str:
    document: Any = _parse(text)
    change(functools.reduce(lambda above, step: above[step], key[:-1], document), key[-1])
    return str(document.as_string())


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        document = tomlkit.parse(text)
        document.unwrap()  # some clashes of keys show only here
    except (TOMLKitError, ValueError) as error:
        raise Unreadable(getattr(error, "line", None), re.sub(r" at line \d+ col \d+$", "", str(error))) from None
    return document


def _inline(value: dict[str, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _table(name: str, value: dict[str, Any], line_end: str) -> str:
    return tomlkit.dumps({name: [value]}).rstrip("\n").replace("\n", line_end)


def _span(text: str, key: Key) -> tuple[int, int]:
    """From a table's header to the end of its last value."""
    masked = STRING_OR_COMMENT.sub(lambda found: (" " if found[0][0] == "#" else "x") * len(found[0]), text)
    own = re.compile(rf"[ \t]*\[\[[ \t]*[\"']?{re.escape(str(key[0]))}[\"']?[ \t]*\]\]")
    starts = [found.start() for found in HEADER.finditer(masked)]
    spans = [span for span in zip(starts, [*starts[1:], len(text)]) if own.match(text, span[0])]
    if int(key[1]) >= len(spans):
        raise Unreadable(None, f"a header of `{key[0]}` is spelled in an unusual way")
    start, end = spans[int(key[1])]
    return start, len(masked[:end].rstrip())
