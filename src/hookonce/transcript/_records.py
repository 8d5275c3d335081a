"""A transcript's records, the newest first. A file of lines is read from its end, so its size costs nothing."""

from __future__ import annotations

import json
import os
import stat
import time
from itertools import islice

from hookonce._core.values import first_value, matches
from hookonce._generated.transcripts import FORMATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import IO, Any

    from hookonce._json_text import Object

PIECE = 2**16
LARGEST = 64 * 2**20
FIRST_LINES = LAST_RECORDS = 50
# The agent may be in the middle of a line just now.
TRIES, PAUSE_SECONDS = 4, 0.05
LONGEST_DELAY = 3


class NotKnown(Exception):
    """The conversation, or what was asked of it, cannot be told. The text says why."""


class Conversation:
    def __init__(self, agent: str, path: str, session: str = "") -> None:
        self.agent, self.path, self.session = agent, path, session
        self.form = FORMATS[agent]
        self.is_whole = False
        """With it, a file of several conversations is read past the start of the last."""
        self.on_damage: Callable[[NotKnown], None] | None = None
        """With it, a line that cannot be read is passed over."""

    def records(self) -> Iterator[Object]:
        """Raises NotKnown."""
        layout = self.form.get("layout", "lines")
        if layout == "sqlite":
            rows = rows_of(self.path, self.form["records"], self.session)
            return self._decoded((text for (text,) in rows), self.path)
        if layout == "document":
            return self._listed()
        return self._marked() if layout == "marked" else self._in_lines()

    def wait_for(self, payload: Object) -> None:
        """Some agents write with a delay, and the last reply must not be taken from the turn before."""
        mark = self.form.get("catches_up")
        if not mark or not matches(payload, mark["when"]):
            return
        for _ in range(int(LONGEST_DELAY / PAUSE_SECONDS)):
            # After a quick first turn, not even the file is there.
            last = islice(self.records(), LAST_RECORDS) if os.path.exists(self.path) else ()
            if any(first_value(record, [mark["record"]]) == first_value(payload, [mark["payload"]]) for record in last):
                return
            time.sleep(PAUSE_SECONDS)
        raise NotKnown(f"the agent has not yet written this turn to {self.path}")

    def _in_lines(self) -> Iterator[Object]:
        if "segments" not in self.form:
            yield from self._decoded(_lines_backwards(self.path), self.path)
            return
        import glob

        paths = sorted(glob.glob(os.path.join(glob.escape(self.path), self.form["segments"])))
        for path in reversed(paths):
            is_one_record = self.form.get("layout") == "files"
            yield from self._decoded(iter([whole_file(path)]) if is_one_record else _lines_backwards(path), path)
        if not paths or not os.path.basename(paths[0]).startswith(self.form["first_segment"]):
            self._damaged(f"the start of the conversation is no longer in {self.path}")

    def _decoded(self, lines: Iterator[str], path: str) -> Iterator[Object]:
        for line in lines:
            record = _value_of(line) if line.strip() else {}
            if not isinstance(record, dict):
                self._damaged(f"{path} has a line that is cut short, or is no JSON object")
            elif record:
                yield record

    def _listed(self) -> Iterator[Object]:
        document = _value_of(whole_file(self.path))
        listed = document.get(self.form["records"]) if isinstance(document, dict) else None
        if not isinstance(listed, list):
            raise NotKnown(f"{self.path} is cut short, or is in a format that hookonce does not know")
        return (record for record in reversed(listed) if isinstance(record, dict))

    def _marked(self) -> Iterator[Object]:
        marks = self.form["marks"]
        for line in _lines_backwards(self.path):
            start = next(filter(line.startswith, marks), "")
            yield {"mark": marks.get(start, "text"), "text": line[len(start) :].rstrip("\r") + "\n"}

    def _damaged(self, why: str) -> None:
        if self.on_damage is None:
            raise NotKnown(why)
        self.on_damage(NotKnown(why))


def rows_of(path: str, query: str, *values: str) -> Iterator[tuple[Any, ...]]:
    import contextlib
    import pathlib
    import sqlite3

    try:
        with contextlib.closing(sqlite3.connect(f"{pathlib.Path(path).absolute().as_uri()}?mode=ro", uri=True)) as base:
            yield from base.execute(query, values)
    except sqlite3.Error as error:
        raise NotKnown(f"cannot read {path}: {error}") from None


def whole_file(path: str) -> str:
    with _opened(path) as file:
        content = file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise NotKnown(f"{path} is too large: the limit is {LARGEST >> 20} MiB")
    return _text_of(content)


def first_records(path: str) -> Iterator[object]:
    with _opened(path) as file:
        for _ in range(FIRST_LINES):
            yield _value_of(_text_of(file.readline(LARGEST)))


def _opened(path: str) -> IO[bytes]:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # a pipe would wait for ever
            raise NotKnown(f"{path} is not a file")
        return open(path, "rb")
    except (OSError, ValueError) as error:
        raise NotKnown(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def _lines_backwards(path: str) -> Iterator[str]:
    with _opened(path) as file:
        position, pieces = _settled_size(file), list[bytes]()
        while position > 0:
            size = min(PIECE, position)
            position = file.seek(position - size)
            first, *others = file.read(size).split(b"\n")
            for line in reversed(others):
                yield _text_of(b"".join([line, *reversed(pieces)]))
                pieces.clear()
            pieces.append(first)
            if len(pieces) * PIECE > LARGEST + PIECE:
                raise NotKnown(f"{path} has a line that is too long: the limit is {LARGEST >> 20} MiB")
        yield _text_of(b"".join(reversed(pieces)))


def _settled_size(file: IO[bytes]) -> int:
    for _ in range(TRIES):
        status = os.fstat(file.fileno())
        file.seek(max(status.st_size - 1, 0))
        if file.read(1) in (b"", b"\n") or status.st_mtime < time.time() - 1:
            break
        time.sleep(PAUSE_SECONDS)
    return status.st_size


def _text_of(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def _value_of(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
