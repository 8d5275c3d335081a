"""One agent's way to the dispatcher in one scope: what config entries and bridges have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from hookonce._documents import Document
from hookonce._generated.catalog import Agent
from hookonce._install.changes import Changes
from hookonce._install.installed import Installed, Slot
from hookonce._install.runtime import Runtime
from hookonce._install.undo import Undo


class Registry(ABC):
    def __init__(self, agent: Agent, changes: Changes) -> None:
        self.agent, self.changes, self.scope = agent, changes, changes.scope
        self.folder = self.path(str(self.scope.agent_folder(agent)))

    @abstractmethod
    def first_hooks(self) -> list[Installed]:
        """Those that are stored as the first release did it: each by itself."""

    @abstractmethod
    def ours_alone(self) -> dict[str, bytes | None]:
        """Each file as the data names it, with nothing but the way to the dispatcher, as that stands."""

    @abstractmethod
    def main_file(self) -> Path:
        """Where the person would look for our entry."""

    @abstractmethod
    def _shared_files(self) -> list[Path]:
        """Those that hold the person's own settings too."""

    @abstractmethod
    def _naming_files(self) -> list[Path]:
        """If we have anything here, one of these says `hookonce`."""

    @abstractmethod
    def _set(self, events: dict[str, str], runtime: Runtime | None) -> list[str]: ...

    def own_slots(self) -> list[Slot]:
        return []

    def own_files(self) -> list[Path]:
        """Those that the agent needs to come to the dispatcher."""
        return [slot.file for slot in self.own_slots()]

    def problems(self) -> list[tuple[str, str]]:
        """What else in the agent's files keeps it from loading ours, each with its fix."""
        return []

    def register(self, events: dict[str, str], runtime: Runtime) -> list[str]:
        """Leave nothing of ours but the way in for these native events. Gives what was not so."""
        if not events:
            return self._remove()
        without = self.changes.fork()
        if self.may_have_ours():  # otherwise a setting that enables us is the person's own
            type(self)(self.agent, without)._remove()
        before = self.changes.changed()
        drift = self._set(events, runtime)
        if self.changes.changed() != before:
            trial = type(self)(self.agent, self.changes.fork())
            trial._set({}, None)
            undo = self._undo()
            for path in self._shared_files():
                undo.note_file(path, trial.changes.read(path), without.read(path))
            undo.note_folder(self._undo_path())
        return drift

    def may_have_ours(self) -> bool:
        """Told without parsing, so that an unrelated broken file stands in nobody's way."""
        return any(b"hookonce" in (self.changes.read(path) or b"") for path in self._naming_files())

    def path(self, path: str) -> Path:
        return self.scope.path(self.agent.config, path)

    def _remove(self) -> list[str]:
        before = self.changes.changed()
        drift = self._set({}, None)
        if self.changes.changed() != before:
            undo = self._undo()
            for path in self._shared_files():
                if self.changes.changed().get(path) != before.get(path):
                    undo.restore(path)
            undo.finish()
        return drift

    def _open(self, path: Path) -> Document:
        return Document(path, self.changes.read(path))

    def _save(self, document: Document, needs: dict[str, Any]) -> None:
        """A file with nothing left but what we would write into a new one goes, unless it is a symlink's target."""
        if document.content() != (self.changes.read(document.path) or b""):
            is_void = document.holds_only(needs) and not document.path.is_symlink()
            self.changes.write(document.path, None if is_void else document.content())

    def _undo_path(self) -> Path:
        # Agents may share a folder. The ending is none that an agent loads.
        return self.folder / f".{self.agent.id}.undo"

    def _undo(self) -> Undo:
        return Undo(self.changes, self._undo_path())
