"""The decision log's files. docs/formats.md describes a line.

Writers share no lock and rename nothing: each line is one append, and old files are only deleted.
"""

from __future__ import annotations

import os
import time

from hookonce._json_text import to_json
from hookonce._process.trace_file import append_to_trace
from hookonce._state import is_logging, state_file, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

FOLDER = "decisions"
VERSION = 1
KEPT_DAYS = 90
FILE_BYTES = 4 * 2**20
KEPT_BYTES = 128 * 2**20


def time_text(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def append_record(kind: str, fields: Object) -> str | None:
    """Gives the line's id, or None if it was not written."""
    now, name = time_text(time.time()), os.urandom(5).hex()
    line = to_json({"version": VERSION, "id": name, "time": now, "kind": kind, **fields}) + "\n"
    try:
        return name if is_logging() and append_to_trace(_current_file(now), line) is None else None
    except OSError:
        return None


def log_files() -> list[str]:
    """Each is the time of its first line."""
    try:
        return sorted([name for name in os.listdir(state_path(FOLDER)) if name.endswith(".jsonl")])
    except (FileNotFoundError, NotADirectoryError):
        return []


def _current_file(now: str) -> str:
    names = log_files()
    for name in [name for name in names if name[:10] == now[:10]][-1:]:
        if _size_of(name) < FILE_BYTES:
            return state_path(FOLDER, name)
    _drop_old_files(names)
    return state_file(FOLDER, now.replace(":", "") + ".jsonl")


def _drop_old_files(names: list[str]) -> None:
    oldest, size = time_text(time.time() - KEPT_DAYS * 86400)[:10], FILE_BYTES
    for name in reversed(names):
        size += _size_of(name)
        if name[:10] < oldest or size > KEPT_BYTES:
            try:
                os.unlink(state_path(FOLDER, name))
            except OSError:  # another writer was first, or Windows keeps it for a reader
                continue


def _size_of(name: str) -> int:
    try:
        return os.stat(state_path(FOLDER, name)).st_size
    except FileNotFoundError:
        return 0
