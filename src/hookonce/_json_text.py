"""JSON text to values and back, without the start-up cost of `import json`."""

from __future__ import annotations

import sys
from codecs import utf_16_le_decode, utf_16_le_encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = Any
    Object = dict[str, Any]
    make_scanner: Callable[[object], Callable[[str, int], tuple[Json, int]]]
    encode_basestring_ascii: Callable[[str], str]
else:
    try:
        from _json import encode_basestring_ascii, make_scanner
    except ImportError:  # not CPython
        from json.encoder import encode_basestring_ascii
        from json.scanner import make_scanner

MAX_DEPTH = 256
MAX_VALUES = 1_000_000  # counted as the commas and opening brackets outside strings
PIECE = 64 * 1024
SPACE = " \t\r\n"
TOO_DEEP = f"the input is too deep: it is nested more than {MAX_DEPTH} levels"
_MOST_INT_DIGITS = 4300  # Python's own limit: past it, converting takes too long
_INFINITY = float("inf")
_NOT_BRACKETS = bytes(range(128)).translate(None, b"{}[]")
_AS_PARENTHESES = bytes.maketrans(b"{[}]", b"(())")
_QUICK_LEVELS = 4
_MOST_STEPS = 10_000
_SAFE_RECURSION_LIMIT = 5000  # with a higher one, deep input can overflow the C scanner's stack


class ExactNumber(float):
    """A number that a float cannot give back as it was written. It keeps its text."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _float(text: str) -> float:
    number = float(text)
    return number if repr(number) == text else ExactNumber(text)


def _int(text: str) -> float:
    try:
        return int(text) if len(text) <= _MOST_INT_DIGITS and text != "-0" else ExactNumber(text)
    except ValueError:  # the limit was set lower
        return ExactNumber(text)


class _Options:
    strict = False
    object_hook = None
    object_pairs_hook = None
    parse_float = staticmethod(_float)
    parse_int = staticmethod(_int)
    parse_constant = str  # agents written in Python send NaN and Infinity, which JSON cannot hold
    memo: dict[str, str] = {}  # noqa: RUF012


_scan = make_scanner(_Options)
_tables: dict[str, Json] = {}


class Nesting:
    """Follows the brackets of JSON text that comes in pieces, to see where its first value ends."""

    def __init__(self) -> None:
        self.is_closed = False
        self.excess: str | None = None
        """The limit that the text has passed."""
        self._values = 0
        self._depth = 0
        self._in_string = False
        self._escaped = False

    def feed(self, text: str) -> None:
        if not text or self.is_closed or self.excess:
            return
        bare = ("\\" * self._escaped + text).replace("\\\\", "")
        self._escaped = bare.endswith("\\")
        parts = bare.replace('\\"', "").split('"')
        outside = "".join(parts[self._in_string :: 2])
        self._in_string ^= len(parts) % 2 == 0
        self._values += outside.count(",") + outside.count("[") + outside.count("{")
        if self._values > MAX_VALUES:
            self.excess = f"the input is too large: it has over {MAX_VALUES} values"
        brackets = outside.encode("ascii", "ignore").translate(_AS_PARENTHESES, _NOT_BRACKETS)
        # Inner pairs can neither end the value nor, this far from the limit, pass it. Dropping them is quick.
        inner = brackets[1:]
        for _ in range(_QUICK_LEVELS):
            inner = inner.replace(b"()", b"")
        if self._depth + inner.count(b"(") + 1 + 2 * _QUICK_LEVELS <= MAX_DEPTH:
            brackets = brackets[:1] + inner
        for bracket in brackets:
            self._depth += 1 if bracket in b"(" else -1
            if not 0 < self._depth <= MAX_DEPTH:
                self.excess = TOO_DEEP if self._depth > 0 else self.excess
                self.is_closed = self._depth <= 0
                return


def first_json(text: str) -> tuple[Json, int]:
    """The value that starts the text, and where it ends. The caller has checked its depth."""
    try:
        value, end = _scan(text, 0)
    except Exception:
        # The private scanner's errors are unreliable. The public decoder names line and column.
        import json

        value, end = json.JSONDecoder(strict=False, parse_int=_int).raw_decode(text)
    return _without_lone_surrogates(value, text), end


def unchecked_json(text: str) -> Json:
    """The value that starts a text of unknown depth, or None if there is or may be any trouble."""
    if sys.getrecursionlimit() > _SAFE_RECURSION_LIMIT:
        return None
    try:
        return as_json_value((_scan(text, 0) if len(text) <= MAX_VALUES else FewValues(text).value_at(0))[0])
    except Exception:
        return None


class FewValues:
    """Reads a text that is long for its strings alone, and gives up on any other.

    The C scanner cannot be stopped at the limit of values, and counting them first takes as long as scanning.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._steps = iter(range(_MOST_STEPS))

    def value_at(self, at: int) -> tuple[Json, int]:
        text = self._text
        closing = {"[": "]", "{": "}"}.get(text[at])
        if closing is None:
            return _scan(text, at)
        members: list[Json] = []
        at = self._past_space(at + 1)
        while text[at] != closing:
            at = self._past(",", at) if members else at
            if closing == "}":
                self._past('"', at)
                key, at = _scan(text, at)
                at = self._past(":", self._past_space(at))
            item, at = self.value_at(at)
            members.append((key, item) if closing == "}" else item)
            at = self._past_space(at)
        return dict(members) if closing == "}" else members, at + 1

    def _past(self, mark: str, at: int) -> int:
        if self._text[at] != mark:
            raise ValueError(f"expected {mark}")
        return self._past_space(at + 1)

    def _past_space(self, at: int) -> int:
        for _ in self._steps:
            if self._text[at] not in SPACE:
                return at
            at += 1
        raise ValueError("too many steps")


def _without_lone_surrogates(value: Json, text: str) -> Json:
    return as_json_value(value) if "\\ud" in text or "\\uD" in text else value


def from_json(text: str) -> Json:
    """The value of a text that is all JSON and within the limits, or else None."""
    text = text.strip(SPACE)
    if len(text) > MAX_VALUES or text.count("[") + text.count("{") > MAX_DEPTH:
        nesting = Nesting()
        for start in range(0, len(text), PIECE):
            nesting.feed(text[start : start + PIECE])
        if not nesting.is_closed or nesting.excess:
            return None
    try:
        value, end = _scan(text, 0)
    except (ValueError, StopIteration, SystemError):  # the last two are how the private scanner says so
        return None
    return _without_lone_surrogates(value, text) if end == len(text) else None


def from_table(text: str) -> Json:
    """A dialect's table. The core changes nothing that may be shared, so one copy serves every call."""
    if text not in _tables:
        _tables[text] = _scan(text, 0)[0]
    return _tables[text]


def to_json(value: Json) -> str:
    """Compact and all ASCII, so that no code page between us and the agent can harm it."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{to_json(key)}:{to_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([to_json(item) for item in value]) + "]"
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(value)


def well_formed(text: str) -> str:
    """With U+FFFD for each lone surrogate. One of those makes some agents drop a whole answer."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return utf_16_le_decode(utf_16_le_encode(text, "surrogatepass")[0], "replace", True)[0]
    return text


def as_json_value(value: object, depth: int = 0) -> Json:
    """A well-formed copy of a Python value. Raises ValueError for what JSON cannot hold."""
    if isinstance(value, str):
        return well_formed(str.__str__(value))
    if value is None or isinstance(value, (bool, ExactNumber)):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        if not -_INFINITY < value < _INFINITY:
            raise ValueError(f"JSON cannot hold the number {value}")
        return float(value)
    if not isinstance(value, (dict, list, tuple)):
        raise ValueError(f"JSON cannot hold a value of type {type(value).__name__}")
    if depth >= MAX_DEPTH:
        raise RecursionError(f"it is nested more than {MAX_DEPTH} deep")
    if not isinstance(value, dict):
        return [as_json_value(item, depth + 1) for item in value]
    if not all(isinstance(key, str) for key in value):
        raise ValueError("JSON's keys must be text")
    return {well_formed(key): as_json_value(item, depth + 1) for key, item in value.items()}
