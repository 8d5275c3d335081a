"""Changes to files, gathered in memory and then made all together, or not at all."""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import shutil
import stat
import sys
from pathlib import Path

from hookonce._install.places import Scope, shown
from hookonce._project import SetupError


class Changes:
    """The files as they will be. A symlink stands for its target, and None for no file."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.kept_folders: set[Path] = set()
        """They stay though a change leaves them empty."""
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}
        self._names: dict[Path, Path] = {}
        self._runnable: set[Path] = set()
        self._target = functools.cache(lambda path: Path(os.path.realpath(path)))

    def fork(self) -> Changes:
        """For trying something out."""
        fork = copy.copy(self)
        fork._after, fork.kept_folders = dict(self._after), set(self.kept_folders)
        fork._runnable = set(self._runnable)
        return fork

    def read(self, path: Path) -> bytes | None:
        target = self._target(path)
        if target not in self._before:
            self._before[target] = _content(path)
        return self._after.get(target, self._before[target])

    def write(self, path: Path, content: bytes | None) -> None:
        """Files are changed in the order of their first write, so write what an entry needs before the entry."""
        if content == self.read(path):
            return
        target = self._target(path)
        if self.scope.is_project and not target.is_relative_to(self._target(self.scope.root)):
            raise SetupError(f"{path} leads to {target}, outside the project. Only --user writes outside it.")
        if target.exists() and not os.access(target, os.W_OK):
            raise SetupError(f"{path} is read-only. Make it writable, and try again.")
        if content is not None and target.exists() and target.stat().st_nlink > 1:
            raise SetupError(f"{path} has other hard links, which a safe write would part it from. Use a symlink.")
        self._after[target], self._names[target] = content, path

    def put(self, path: Path, content: bytes | None, takes_crlf: bool = False) -> list[str]:
        """Write a file that is all ours. Gives how it differed, if it did."""
        found = self.read(path)
        if (found.replace(b"\r\n", b"\n") if found and takes_crlf else found) == content:
            return []
        self.write(path, content)
        how = (
            "is missing"
            if found is None
            else "is no longer needed"
            if content is None
            else "is not as hookonce wrote it"
        )
        return [f"{shown(path, self.scope)} {how}."]

    def make_runnable(self, path: Path) -> list[str]:
        """Gives a line if the file is there without its run bit, as after a commit on Windows."""
        if sys.platform == "win32" or os.access(path, os.X_OK):
            return []
        self._runnable.add(self._target(path))
        return [f"{shown(path, self.scope)} is not executable."] if path.exists() else []

    def discard(self) -> None:
        self._after.clear()
        self._runnable.clear()

    def changed(self) -> dict[Path, tuple[bytes | None, bytes | None]]:
        """Before and after, by the name under which each was written."""
        return {self._names[target]: (self._before[target], self._after[target]) for target in self._targets()}

    def commit(self) -> None:
        """Each file is written aside and then renamed, so a kill leaves it either as it was or as it should be."""
        targets = self._targets()
        new_folders = {folder for target in targets for folder in target.parents if not folder.exists()}
        done: list[Path] = []
        try:
            for target in targets:
                _stage(target, self._after[target])
            for target in targets:
                if _content(target) != self._before[target]:
                    raise SetupError(f"{target} was changed by another program just now. Try again.")
                done.append(target)
                _put_in_place(target, self._after[target])
            for target in filter(Path.exists, self._runnable):
                _let_readers_run(target)
        except BaseException as error:
            self._roll_back(targets, done, new_folders)
            if isinstance(error, OSError):
                raise SetupError(f"Cannot write {target}: {error.strerror}") from None
            raise
        for target in targets:
            if self._after[target] is None:
                self._remove_empty_folders(self._names[target].parent)

    def _targets(self) -> list[Path]:
        return [target for target, content in self._after.items() if content != self._before[target]]

    def _roll_back(self, targets: list[Path], done: list[Path], new_folders: set[Path]) -> None:
        for target in reversed(targets):
            with contextlib.suppress(OSError):
                _staged(target).unlink(missing_ok=True)
                if target in done and _content(target) != self._before[target]:
                    _stage(target, self._before[target])
                    _put_in_place(target, self._before[target])
        for folder in sorted(new_folders, reverse=True):
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _remove_empty_folders(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            if os.listdir(folder) == ["__pycache__"]:  # left by a bridge in Python
                shutil.rmtree(folder / "__pycache__")
            while folder not in self.kept_folders and not self.scope.root.is_relative_to(folder):
                folder.rmdir()
                folder = folder.parent


def _content(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SetupError(f"{path} is not a file")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}") from None


def _staged(target: Path) -> Path:
    """A fixed name, so that the next run replaces what a killed one left."""
    return target.with_name(f".{target.name}.hookonce-new")


def _stage(target: Path, content: bytes | None) -> None:
    staged = _staged(target)
    staged.unlink(missing_ok=True)
    if content is None:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    # Settings may hold keys: the copy is never more open than the file.
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if old:
        if sys.platform != "win32":
            with contextlib.suppress(PermissionError):
                os.chown(staged, old.st_uid, old.st_gid)
        staged.chmod(mode)


def _let_readers_run(target: Path) -> None:
    mode = stat.S_IMODE(target.stat().st_mode)
    target.chmod(mode | (mode & 0o444) >> 2)


def _put_in_place(target: Path, content: bytes | None) -> None:
    if content is None:
        target.unlink()
    else:
        os.replace(_staged(target), target)
