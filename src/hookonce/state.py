"""What a hook remembers from one event to the next: a small JSON object, for a session or for a project.

with state.session(event, "calls") as values:
    values["count"] = values.get("count", 0) + 1
"""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import time

from hookonce._state import save_state, state_file, state_path
from hookonce._state.lock import locked
from hookonce.paths import project_root, resolve
from hookonce.paths._checkouts import checkout_around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from hashlib import blake2b
    from typing import Any

    from hookonce import HookEvent
else:
    from _blake2 import blake2b  # `hashlib` loads OpenSSL

__all__ = ["StateError", "project", "session"]

VERSION = 1
FOLDER, FILE = "values", "values.json"
LARGEST = 2**20
DAY = 86_400

_open: set[tuple[int, str]] = set()


class StateError(Exception):
    """The values cannot be read or saved. Those that were saved before are unchanged."""


def session(event: HookEvent, name: str, keep: float = 7 * DAY) -> contextlib.AbstractContextManager[dict[str, Any]]:
    """The values of this name in this session, as a dict to change. They expire `keep` seconds after the last change.

    No other hook has them until the `with` ends. They are saved then, unless it ends by an error.
    """
    return _values(["session", event.caller, event.session_id or _root(event), name], keep)


def project(event: HookEvent, name: str, keep: float = 90 * DAY) -> contextlib.AbstractContextManager[dict[str, Any]]:
    """As `session`, but shared by all of this person's sessions and agents in this checkout."""
    return _values(["project", _root(event), name], keep)


def _root(event: HookEvent) -> str:
    root = project_root(event)
    return os.path.normcase(resolve(checkout_around(root) or root))


@contextlib.contextmanager
def _values(owner: list[str], keep: float) -> Iterator[dict[str, Any]]:
    if not 0 < keep < float("inf"):
        raise ValueError(f"keep is a number of seconds above 0, not {keep!r}")
    key = blake2b(json.dumps(owner).encode(), digest_size=16).hexdigest()
    holder = (_thread.get_ident(), key)
    if holder in _open:  # it would wait for itself
        raise StateError(f"the values {owner[-1]!r} are open already")
    _open.add(holder)
    try:
        with locked(_claimed_folder(key)):
            values = _stored(key) or {}
            before = json.dumps(values)
            try:
                yield values
            except SystemExit:  # `respond` ends a script so
                _save_if_changed(key, values, before, keep)
                raise
            _save_if_changed(key, values, before, keep)
    finally:
        _open.discard(holder)


def _claimed_folder(key: str) -> str:
    """It is the lock, so it must not be swept away while in use. One that was touched today is left alone."""
    try:
        with locked(os.path.dirname(state_file(FOLDER, key))):
            if not os.path.isdir(state_path(FOLDER, key)):
                _sweep()
            folder = os.path.dirname(state_file(FOLDER, key, FILE))
            os.utime(folder)
    except OSError as error:
        raise StateError(f"cannot keep values in {state_path(FOLDER)}: {error.strerror}") from None
    return folder


def _sweep() -> None:
    for key in os.listdir(state_path(FOLDER)):
        folder = state_path(FOLDER, key)
        with contextlib.suppress(OSError, StateError):
            if os.stat(folder).st_mtime < time.time() - DAY and not _stored(key):
                for name in os.listdir(folder):
                    os.unlink(os.path.join(folder, name))
                os.rmdir(folder)


def _stored(key: str) -> dict[str, Any] | None:
    path = state_path(FOLDER, key, FILE)
    try:
        with open(path, "rb") as file:
            stored = json.load(file)
        if stored["version"] != VERSION:
            raise StateError(f"{path} is from a later hookonce. Upgrade, or delete that file")
        return dict(stored["values"]) if stored["expires"] > time.time() else None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StateError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise StateError(f"{path} is damaged. Delete it to start afresh") from None


def _save_if_changed(key: str, values: dict[str, Any], before: str, keep: float) -> None:
    try:
        after = json.dumps(values, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise StateError(f"the values are not JSON: {error}") from None
    if after == before:
        return
    if len(after) > LARGEST:
        raise StateError(f"the values are too large: the limit is {LARGEST >> 20} MiB")
    text = json.dumps({"version": VERSION, "expires": time.time() + keep, "values": values})
    try:
        save_state(text.encode(), FOLDER, key, FILE, is_durable=True)
    except OSError as error:
        raise StateError(f"cannot save {state_path(FOLDER, key, FILE)}: {error.strerror}") from None
