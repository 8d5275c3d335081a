"""The hook files for a form of an agent that loads no bridge, such as its editor extension."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from hookonce._core.dialect import load_dialect
from hookonce._generated.catalog import Agent, Scripts
from hookonce._install.changes import Changes
from hookonce._install.places import shown
from hookonce._install.script_text import MARK, ScriptText, attributes_text

POWERSHELL = ".ps1"
ATTRIBUTES = ".gitattributes"


class HookScripts:
    """The agent takes one file for each event, by its name. So a person's own file leaves no room for ours."""

    def __init__(self, agent: Agent, scripts: Scripts, changes: Changes) -> None:
        self._agent, self._scripts, self._changes, self._scope = agent, scripts, changes, changes.scope
        self._folder = self._scope.path(agent.config, scripts.project if self._scope.is_project else scripts.user)
        events = load_dialect(scripts.dialect)["events"]
        self._events = {native: variants[-1]["event"] for native, variants in events.items() if native != "*"}

    def own_files(self) -> list[Path]:
        if self._obstacle():
            return []
        names = [ATTRIBUTES, *(native + ending for native in self._events for ending in ("", POWERSHELL))]
        return [path for name in names if self._is_ours(path := self._folder / name)]

    def set(self, events: Collection[str]) -> list[str]:
        """Leave nothing of ours but the files for these common events. Gives what was not so."""
        wanted = {} if self._obstacle() else self._texts(events)
        wanted = {path: text for path, text in wanted.items() if not self._is_theirs(path)}
        programs = [path for path in wanted if path.suffix != POWERSHELL]
        attributes = self._folder / ATTRIBUTES
        if programs and self._scope.is_project and not self._is_theirs(attributes):
            wanted[attributes] = attributes_text(path.name for path in programs)
        drift = [text for path in self.own_files() if path not in wanted for text in self._changes.put(path, None)]
        for path, text in wanted.items():
            takes_crlf = os.name == "nt" or path not in programs
            drift += self._changes.put(path, text.encode(), takes_crlf)
        return drift + [text for path in programs for text in self._changes.make_runnable(path)]

    def problems(self, events: Collection[str]) -> Iterator[tuple[str, str]]:
        unguarded = f"so {self._scripts.name} does not run the hooks"
        paths = list(self._texts(events))
        if paths and (obstacle := self._obstacle()):
            name = shown(obstacle, self._scope)
            if obstacle.is_dir():
                yield f"{name} leads out of the project, {unguarded}.", "Make it a folder here, and sync."
            else:
                yield f"{name} is not a folder, {unguarded}.", "Move it into a folder of that name, and sync."
            return
        for path in filter(self._is_theirs, paths):
            yield (
                f"{shown(path, self._scope)} is not hookonce's, {unguarded} at that event.",
                f"Move it elsewhere, and add it with: hookonce install{self._scope.flag} --agent {self._agent.id}",
            )

    def _texts(self, events: Collection[str]) -> dict[Path, str]:
        """A project has every system's files, and a person only those of their own."""
        texts = {}
        for native, event in self._events.items():
            text = ScriptText(self._agent, self._scripts, self._scope, native, event)
            if event in events and (self._scope.is_project or os.name != "nt"):
                texts[self._folder / native] = text.for_sh()
            if event in events and (self._scope.is_project or os.name == "nt"):
                texts[self._folder / (native + POWERSHELL)] = text.for_powershell()
        return texts

    def _obstacle(self) -> Path | None:
        """What stands where the folder should be."""
        root = self._scope.root
        for path in [*reversed(self._folder.parents), self._folder]:
            if path.is_relative_to(root) and os.path.lexists(path):
                is_outside = self._scope.is_project and not path.resolve().is_relative_to(root.resolve())
                if is_outside or not os.path.isdir(path):
                    return path
        return None

    def _is_ours(self, path: Path) -> bool:
        is_plain = not os.path.islink(path) and not os.path.isdir(path)
        return is_plain and MARK.encode() in (self._changes.read(path) or b"")

    def _is_theirs(self, path: Path) -> bool:
        return not self._is_ours(path) and os.path.lexists(path) and path not in self._changes.changed()
