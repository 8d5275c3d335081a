"""Reading the decision log. A line that is damaged, or of another version, is passed over."""

from __future__ import annotations

import time
from typing import Any

from hookonce._json_text import from_json
from hookonce._person.terminal import moment_of
from hookonce._state import state_path
from hookonce._state.decisions import FOLDER, KEPT_DAYS, VERSION, log_files, time_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce._json_text import Object


LINE_START = b'{"version":'
# A key that ends in `?` may be absent, and `*` stands for any key.
CAUSE = {"action": str, "final?": bool, **dict.fromkeys(["name?", "folder?", "file?", "message?", "error?"], str)}
CALL = {
    "digest": str,
    "files?": [{"path": str, "access": str}],
    **dict.fromkeys(["tool?", "nativeTool?", "shell?", "cwd?", "command?", "arguments?"], str),
}
LINE = {
    **dict.fromkeys(["id", "time", "kind", "project"], str),
    **dict.fromkeys(["agent?", "session?", "event?", "given?"], str),
    **{"by?": [CAUSE], "call?": CALL, "allowed?": [str], "hookMs?": {"*": int}},
}
KINDS = {
    "decision": {**dict.fromkeys(["agent", "event", "scope", "asked", "given"], str), "ms": int},
    "allow": {"decision": str},
    "pause": {"until": str},
    "resume": {},
}
LARGEST_NUMBER = 2**53


def records(holding: str = "", since: str = "") -> Iterator[Object]:
    """The newest first. Only lines that have the text `holding` are decoded. Raises OSError."""
    oldest = max(since, time_text(time.time() - KEPT_DAYS * 86400))
    for name in reversed(log_files()):
        try:
            with open(state_path(FOLDER, name), "rb") as file:
                lines = file.read().split(b"\n") if name[:10] >= oldest[:10] else []
        except FileNotFoundError:  # a writer has just dropped it
            continue
        for line in reversed(lines):
            # On a full disk a line is cut short, and the next one follows it directly.
            text = line[max(line.rfind(LINE_START), 0) :].decode(errors="replace") if holding.encode() in line else ""
            record: Any = from_json(text) if text else None
            if _is_sound(record) and record["time"] >= oldest:
                yield record


def _is_sound(record: Any) -> bool:
    if not _has_shape(record, LINE) or record.get("version") != VERSION or record["kind"] not in KINDS:
        return False
    times = [record[key] for key in ("time", "until") if key in record]
    return _has_shape(record, KINDS[record["kind"]]) and all(map(_is_a_time, times))


def _has_shape(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_has_shape(item, shape[0]) for item in value)
    if not isinstance(shape, dict):
        return type(value) is shape and (shape is not int or abs(value) < LARGEST_NUMBER)
    if not isinstance(value, dict):
        return False
    if "*" in shape:
        return all(_has_shape(item, shape["*"]) for item in value.values())
    names = [(key.rstrip("?"), key) for key in shape]
    return all(_has_shape(value[name], shape[key]) if name in value else name != key for name, key in names)


def _is_a_time(text: Any) -> bool:
    """As it is written, and not further ahead than a wrong clock would put it."""
    try:
        seconds = moment_of(text).timestamp()
    except (AttributeError, ValueError, OverflowError, OSError):
        return False
    return seconds < time.time() + KEPT_DAYS * 86400 and time_text(seconds) == text
