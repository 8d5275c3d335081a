"""What uninstalling cannot tell from the files: which empty lists, files and folders were there before.

Uninstalling removes whatever it leaves empty. Installing tries that out, and only if it would not give back the
same bytes is the difference noted, under a digest of the text to which it applies.
"""

from __future__ import annotations

import difflib
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from hookonce._install.changes import Changes
from hookonce._project import SetupError

VERSION = 1
Splices = list[tuple[int, int, str]]


class Undo:
    def __init__(self, changes: Changes, path: Path) -> None:
        self._changes, self._path = changes, path
        try:
            notes: Any = json.loads(changes.read(path) or "null") or {"version": VERSION, "files": {}, "folders": []}
            if notes["version"] != VERSION:
                raise ValueError
            self._files: dict[str, Splices | None] = {
                digest: splices and [(int(start), int(end), str(text)) for start, end, text in splices]
                for digest, splices in notes["files"].items()
            }
            self._folders = [str(folder) for folder in notes["folders"]]
        except (ValueError, TypeError, KeyError, AttributeError):
            raise SetupError(f"{path} is damaged, or from a later hookonce. Upgrade, or delete it.") from None

    def note_file(self, path: Path, left: bytes | None, wanted: bytes | None) -> None:
        if left != wanted:
            self._files[_digest(path, left)] = None if wanted is None else _splices(_text(left), _text(wanted))
            self._save()

    def note_folder(self, path: Path) -> None:
        """If `path` is about to be the first thing in a folder."""
        folder = next(folder for folder in path.parents if folder.exists())
        name = Path(os.path.relpath(folder, self._path.parent)).as_posix()
        is_empty = folder.is_dir() and not os.listdir(folder)
        if is_empty and folder != self._changes.scope.root and name not in self._folders:
            self._folders.append(name)
            self._save()

    def restore(self, path: Path) -> None:
        left = self._changes.read(path)
        if _digest(path, left) in self._files:
            splices = self._files.pop(_digest(path, left))
            text = _text(left)
            for start, end, piece in reversed(splices or []):
                text = text[:start] + piece + text[end:]
            self._changes.write(path, None if splices is None else text.encode())
            self._save()

    def finish(self) -> None:
        """After the last hook is gone."""
        self._changes.kept_folders |= {Path(os.path.normpath(self._path.parent / name)) for name in self._folders}
        self._changes.write(self._path, None)

    def _save(self) -> None:
        notes = {"version": VERSION, "files": self._files, "folders": self._folders}
        self._changes.write(self._path, f"{json.dumps(notes)}\n".encode() if self._files or self._folders else None)


def _text(content: bytes | None) -> str:
    return (content or b"").decode()


def _digest(path: Path, content: bytes | None) -> str:
    return f"{path.name}:{'absent' if content is None else hashlib.sha256(content).hexdigest()[:16]}"


def _splices(old: str, new: str) -> Splices:
    """As small as they can be: the settings around them may hold keys."""
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    before, after = (re.findall(r"\w+|\W", text[start : len(text) - end]) for text in (old, new))
    return [
        (start + len("".join(before[:first])), start + len("".join(before[:last])), "".join(after[low:high]))
        for kind, first, last, low, high in difflib.SequenceMatcher(None, before, after).get_opcodes()
        if kind != "equal"
    ]


def _shared_length(old: str, new: str) -> int:
    return next((at for at, letters in enumerate(zip(old, new)) if len(set(letters)) > 1), min(len(old), len(new)))
