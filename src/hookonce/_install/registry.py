"""One agent's hooks in one scope: what config entries and bridges have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path

from hookonce._documents import Document
from hookonce._generated.catalog import Agent
from hookonce._install.changes import Changes
from hookonce._install.hook import Hook, Installed
from hookonce._install.selection import Selection
from hookonce._install.undo import Undo


class Registry(ABC):
    def __init__(self, agent: Agent, changes: Changes) -> None:
        self.agent, self.changes, self.scope = agent, changes, changes.scope
        self.folder = self.path(str(self.scope.own_folder(agent)))

    @abstractmethod
    def installed(self) -> list[Installed]: ...

    @abstractmethod
    def problems(self, hook: Installed) -> list[tuple[str, str]]:
        """What in the files keeps the hook from running, each with its fix."""

    @abstractmethod
    def _shared_files(self) -> list[Path]:
        """Those that hold the person's own settings too."""

    @abstractmethod
    def _naming_files(self, name: str) -> list[Path]:
        """Those in which an installed hook's name stands."""

    @abstractmethod
    def _add(self, hook: Hook, selection: Selection) -> None: ...

    @abstractmethod
    def _remove(self, name: str, events: Collection[str] | None) -> None: ...

    def install(self, hook: Hook, selection: Selection) -> None:
        without = self._without(hook.name)
        self._add(hook, selection)
        trial = type(self)(self.agent, self.changes.fork())
        trial._remove(hook.name, None)
        undo = self._undo()
        for path in self._shared_files():
            undo.note_file(path, trial.changes.read(path), without.read(path))
        undo.note_folder(self._undo_path())

    def uninstall(self, name: str, events: Collection[str] | None = None) -> bool:
        """Whether there was anything to remove. With `events`, the hook stays on its other native events."""
        before = self.changes.changed()
        self._remove(name, events)
        if self.changes.changed() == before:
            return False
        undo = self._undo()
        for path in self._shared_files():
            if self.changes.changed().get(path) != before.get(path):
                undo.restore(path)
        if not self.installed():
            undo.finish()
        return True

    def find(self, name: str) -> Installed | None:
        return next((hook for hook in self.installed() if hook.name == name), None)

    def may_have(self, name: str) -> bool:
        """Told without parsing, so that an unrelated broken file stands in nobody's way."""
        texts = [self.changes.read(path) or b"" for path in self._naming_files(name)]
        return any(name.encode(errors="replace") in text for text in texts)

    def path(self, path: str) -> Path:
        return self.scope.path(self.agent.config, path)

    def _open(self, path: Path) -> Document:
        return Document(path, self.changes.read(path))

    def _save(self, document: Document, needs: dict[str, int]) -> None:
        """A file with nothing left but what we would write into a new one goes, unless it is a symlink's target."""
        if document.content() != (self.changes.read(document.path) or b""):
            is_void = document.holds_only(needs) and not document.path.is_symlink()
            self.changes.write(document.path, None if is_void else document.content())

    def _without(self, name: str) -> Changes:
        fork = self.changes.fork()
        type(self)(self.agent, fork).uninstall(name)
        return fork

    def _undo_path(self) -> Path:
        # Agents may share a folder. The ending is none that an agent loads.
        return self.folder / f".{self.agent.id}.undo"

    def _undo(self) -> Undo:
        return Undo(self.changes, self._undo_path())
