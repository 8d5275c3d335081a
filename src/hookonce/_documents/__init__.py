"""Editing a config file so that all but the edit stays byte for byte as it was.

Each format's module cuts and splices text. `Document` reads the result back, and refuses one that says anything
else than was asked.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Protocol

from hookonce._core.values import copied
from hookonce._documents.text import Key, Unreadable
from hookonce._project import SetupError

BYTE_ORDER_MARK = "\ufeff"
DEEPEST = 100
MOST_REPEATS = 20
FORMATS = {".json": "json_text", ".toml": "toml_text", ".yaml": "yaml_text"}


class Format(Hashable, Protocol):
    def load(self, text: str) -> Any:
        """None for a text with no value."""

    def liberties(self, text: str) -> dict[str, int]:
        """What the text has beyond the format's standard, and on which line first."""

    def insert(self, text: str, key: Key, value: Any) -> str:
        """Add the last step of `key` at the end of what the others lead to."""

    def replace(self, text: str, key: Key, value: Any) -> str: ...

    def delete(self, text: str, key: Key) -> str: ...

    def has_comments(self, text: str, key: Key) -> bool:
        """Whether deleting the value would take a comment with it."""


def value_at(value: Any, key: Key) -> Any:
    for step in key:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


class Document:
    def __init__(self, path: Path, content: bytes | None) -> None:
        self.path = path
        self._format: Format = importlib.import_module(f"{__name__}.{FORMATS[path.suffix]}")
        try:
            text = (content or b"").decode()
        except UnicodeDecodeError as error:
            raise self.refusal("it is not UTF-8", error.object.count(b"\n", 0, error.start) + 1) from None
        self._mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
        self._text = text[len(self._mark) :]
        try:
            self.value = _load(self._format, self._text)
        except Unreadable as error:
            raise self.refusal(str(error), error.line) from None
        if not isinstance(self.value, dict):
            raise self.refusal("it should hold a table of settings", 1)

    def refusal(self, why: str, line: int | None = None) -> SetupError:
        return SetupError(f"{self.path}{f':{line}' if line else ''}: {why}")

    def content(self) -> bytes:
        return (self._mark + self._text).encode()

    def liberties(self) -> dict[str, int]:
        return {**({"byte-order mark": 1} if self._mark else {}), **self._format.liberties(self._text)}

    def holds_only(self, settings: dict[str, Any]) -> bool:
        return self.value in ({}, settings) and not self._format.has_comments(self._text, [])

    def get(self, key: Key) -> Any:
        return value_at(self.value, key)

    def append(self, key: Key, item: Any) -> None:
        items = self.get(key)
        if items is None:
            self.put(key, [item])
        elif isinstance(items, list):
            self.put([*key, len(items)], item)
        else:
            raise self.refusal(f"{_dotted(key)} should be a list")

    def put(self, key: Key, value: Any) -> None:
        """Add a value that is absent or null, with the tables that lead to it."""
        *above, last = key
        parent = self.get(above)
        if parent is None:
            return self.put(above, {last: value})
        if isinstance(last, str) and not isinstance(parent, dict):
            raise self.refusal(f"{_dotted(above)} should be a table")
        if isinstance(last, str) and last in parent:
            return self.replace(key, value)
        wanted = copied(self.value)  # unlike a deep copy, it parts what a YAML alias has joined
        if isinstance(last, str):
            value_at(wanted, above)[last] = value
        else:
            value_at(wanted, above).append(value)
        self._edit(key, wanted, lambda: self._format.insert(self._text, key, value))

    def replace(self, key: Key, value: Any) -> None:
        """Change a value where it stands: an agent may tie its trust in entries to their positions."""
        if self.get(key) != value:
            wanted = copied(self.value)
            value_at(wanted, key[:-1])[key[-1]] = value
            self._edit(key, wanted, lambda: self._format.replace(self._text, key, value))

    def remove(self, key: Key) -> None:
        """Delete a value, and the lists and tables that this leaves empty."""
        self._delete(key)
        for length in range(len(key) - 1, 0, -1):
            above = key[:length]
            if self.get(above) or self._format.has_comments(self._text, above):
                break
            if above[-1] in (self.get(above[:-1]) or {}):
                self._delete(above)

    def _delete(self, key: Key) -> None:
        wanted = copied(self.value)
        del value_at(wanted, key[:-1])[key[-1]]
        self._edit(key, wanted, lambda: self._format.delete(self._text, key))

    def _edit(self, key: Key, wanted: Any, edited: Callable[[], str]) -> None:
        try:
            text = edited()
            value = _load(self._format, text)
            if _meaning(value, key) != _meaning(wanted, key):
                raise Unreadable(None, "an edit would change other settings")
        except Unreadable as error:
            raise self.refusal(f"hookonce cannot edit this file safely: {error}", error.line) from None
        self._text, self.value = text, value


@functools.lru_cache(maxsize=64)
def _load(language: Format, text: str) -> Any:
    """The value is shared, so nobody may change it."""
    try:
        value = language.load(text)
    except RecursionError:
        raise Unreadable(None, "it is nested too deeply") from None
    level, count = [value], 0
    for _ in range(DEEPEST):
        tables = [each for each in level if isinstance(each, (dict, list, tuple))]
        count += sum(map(len, tables))
        if count > len(text) * MOST_REPEATS:
            raise Unreadable(None, "its aliases repeat too much")
        if not tables:
            return {} if value is None else value
        level = [item for each in tables for item in (each.values() if isinstance(each, dict) else each)]
    raise Unreadable(None, "it is nested too deeply")


def _meaning(value: Any, edited: Key) -> Any:
    """For comparing. On the way to an edit, a TOML or YAML list that loses its last item is gone, or null."""
    if not isinstance(value, (dict, list)):
        return None if value is None else repr(value)
    meanings = {}
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        is_edited = [step] == list(edited[:1])
        meaning = _meaning(item, edited[1:] if is_edited else [])
        if meaning is not None or not is_edited:
            meanings[repr(step)] = meaning
    return meanings or None


def _dotted(key: Key) -> str:
    return "`" + ".".join(map(str, key)) + "`"
