"""A note of the changes that are under way, by which the next command finishes those of one that was killed.

It lies in the state folder, so that no clone can bring one along.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hookonce._install.staging import content_of, put_in_place, remove_if_empty, staged
from hookonce._state import save_state, state_path

VERSION = 1
FOLDER = "unfinished"


@contextlib.contextmanager
def noted(
    root: Path, files: Mapping[Path, tuple[bytes | None, bytes | None]], folders: Iterable[Path]
) -> Iterator[None]:
    """`files` has each one's content before and after. `folders` are to go if they end up empty."""
    note = _note_of(root)
    steps = [[str(path), _digest(before), _digest(after)] for path, (before, after) in files.items()]
    text = json.dumps({"version": VERSION, "steps": steps, "folders": list(map(str, folders))})
    # Under sudo they would be root's, in the person's home.
    made = [folder for folder in note.parents if not os.path.exists(folder)]
    with contextlib.suppress(OSError):
        if steps:
            save_state(text.encode(), FOLDER, note.name)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            note.unlink()
        remove_if_empty(made)


def finish_killed_changes(root: Path) -> None:
    """Makes the rest if the first was made and nothing has changed since. Otherwise it only clears up."""
    note = _note_of(root)
    try:
        told = json.loads(note.read_bytes())
    except (OSError, ValueError):
        return
    if told["version"] != VERSION:
        return
    steps = [(Path(name), before, after) for name, before, after in told["steps"]]
    left = [(path, before, after) for path, before, after in steps if _digest(content_of(path)) != after]
    is_sound = all((_digest(content_of(x)), _digest(content_of(staged(x)))) == (old, new) for x, old, new in left)
    if is_sound and len(left) < len(steps):
        for path, _, after in left:
            put_in_place(path, after is None)
    for path, _, _ in steps:
        staged(path).unlink(missing_ok=True)
    remove_if_empty(map(Path, told["folders"]))
    note.unlink()


def _note_of(root: Path) -> Path:
    return Path(state_path(FOLDER, f"{_digest(os.fsencode(os.path.realpath(root)))}.json"))


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
