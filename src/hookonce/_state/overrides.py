"""What the person has let through or switched off for a while: a small file for each grant and each pause."""

from __future__ import annotations

import os
import time

from hookonce._json_text import from_json, to_json
from hookonce._state import OVERRIDES, save_state, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

VERSION = 1
GRANT_SECONDS = 600
LONGEST_PAUSE = 7 * 86400
LONGEST = {"grant": GRANT_SECONDS, "pause": LONGEST_PAUSE}


def identity_of(cause: Object) -> list[object]:
    """A hook and a rule may have one name, and only a rule has a `file`."""
    return [cause.get("folder"), cause.get("name"), "file" in cause, "error" in cause]


def add_override(kind: str, seconds: int, fields: Object) -> None:
    """`kind` is grant or pause. Raises OSError."""
    now = int(time.time())
    record = {"version": VERSION, "kind": kind, "from": now, "until": now + seconds, **fields}
    save_state(to_json(record).encode(), OVERRIDES, f"{os.urandom(8).hex()}.json")


def current_overrides(kind: str, project: str) -> dict[str, Object]:
    """By their keys. Those of any project that have run out are deleted."""
    found, now = {}, time.time()
    for key in [name.removesuffix(".json") for name in _names() if name.endswith(".json")]:
        record = _read(key)
        if record is not None and record["until"] <= now:
            remove_override(key)
        # A clock that was set back must not make one last.
        elif record is not None and (record["kind"], record["project"]) == (kind, project) and record["from"] <= now:
            found[key] = record
    return found


def clock_time(seconds: float) -> str:
    return time.strftime("%a %H:%M", time.localtime(seconds))


def pause_told(pause: Object) -> str:
    what = f"{pause['name']} is" if pause["name"] else "All hooks and rules that are not final are"
    return f"{what} paused in this project until {clock_time(pause['until'])}."


def remove_override(key: str) -> bool:
    """With its marks, which go last: without them a used grant would hold again."""
    marks = [name for name in _names() if name.startswith(f"{key}-")]
    return _delete(f"{key}.json") and all(map(_delete, marks))


def set_mark(key: str, mark: str) -> bool:
    """Whether this process is the one that set it, however many try at once."""
    try:
        os.close(os.open(state_path(OVERRIDES, f"{key}-{mark}"), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def clear_mark(key: str, mark: str) -> None:
    _delete(f"{key}-{mark}")


def _names() -> list[str]:
    try:
        return sorted(os.listdir(state_path(OVERRIDES)))
    except OSError:
        return []


def _read(key: str) -> Object | None:
    try:
        with open(state_path(OVERRIDES, f"{key}.json"), "rb") as file:
            record = from_json(file.read().decode())
        is_sound = record["version"] == VERSION and record["until"] - record["from"] <= LONGEST[record["kind"]]
        return dict(record) if is_sound and "project" in record else None
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _delete(name: str) -> bool:
    try:
        os.unlink(state_path(OVERRIDES, name))
    except OSError:
        return False
    return True
