"""Changes to files, gathered in memory and then made all together, or not at all."""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hookonce._install.journal import noted
from hookonce._install.places import Scope, shown
from hookonce._install.staging import content_of, let_readers_run, put_in_place, remove_if_empty, stage, staged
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
            self._before[target] = content_of(path)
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
        """All are written aside before the first is renamed, so a kill leaves each as it was or as it should be."""
        files = {target: (self._before[target], self._after[target]) for target in self._targets()}
        new_folders = {folder for target in files for folder in target.parents if not folder.exists()}
        left_folders = {x for target in files if self._after[target] is None for x in self._folders_around(target)}
        done: list[Path] = []
        with noted(self.scope.root, files, new_folders | left_folders):
            try:
                for target, (_, after) in files.items():
                    stage(target, after)
                for target in self._runnable:
                    if (path := staged(target) if target in files else target).exists():
                        let_readers_run(path)
                for target, (before, after) in files.items():
                    if content_of(target) != before:
                        raise SetupError(f"{target} was changed by another program just now. Try again.")
                    done.append(target)
                    put_in_place(target, after is None)
            except BaseException as error:
                self._roll_back(list(files), done)
                remove_if_empty(new_folders)
                if isinstance(error, OSError):
                    raise SetupError(f"Cannot write {target}: {error.strerror}") from None
                raise
            remove_if_empty(left_folders)

    def _targets(self) -> list[Path]:
        return [target for target, content in self._after.items() if content != self._before[target]]

    def _folders_around(self, target: Path) -> Iterator[Path]:
        """Those that may go with it."""
        for folder in self._names[target].parents:
            if folder in self.kept_folders or self.scope.root.is_relative_to(folder) or folder.is_symlink():
                return
            yield folder

    def _roll_back(self, targets: list[Path], done: list[Path]) -> None:
        for target in reversed(targets):
            with contextlib.suppress(OSError):
                staged(target).unlink(missing_ok=True)
                if target in done and content_of(target) != self._before[target]:
                    stage(target, self._before[target])
                    put_in_place(target, self._before[target] is None)
