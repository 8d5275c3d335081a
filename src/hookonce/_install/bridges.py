"""A bridge's files, and the setting that enables it."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from hookonce._generated.catalog import Agent
from hookonce._install.changes import Changes
from hookonce._install.editor import file_in
from hookonce._install.installed import Installed
from hookonce._install.places import shown
from hookonce._install.registry import Registry
from hookonce._install.runtime import Runtime
from hookonce._install.scripts import HookScripts
from hookonce._install.selection import native_events
from hookonce._project.first_lists import settings_in_list


class Bridged(Registry):
    def __init__(self, agent: Agent, changes: Changes) -> None:
        super().__init__(agent, changes)
        assert agent.bridge is not None
        self._files = list(agent.bridge.files)
        self._list = self.folder / agent.bridge.hook_list
        self._scripts = HookScripts(agent, agent.bridge.scripts, changes) if agent.bridge.scripts else None

    def first_hooks(self) -> list[Installed]:
        content = self.changes.read(self._list)
        return [
            Installed(self.agent, self.scope, str(item["name"]), self._list, item["events"], item)
            for item in (settings_in_list(str(self._list), content) if content else [])
        ]

    def ours_alone(self) -> dict[str, bytes | None]:
        folder = self.scope.agent_folder(self.agent)
        return {f"{folder}/{name}": self.changes.read(self.folder / name) for name in self._files}

    def main_file(self) -> Path:
        return self.folder / self._files[0] if self._files else self.scope.file

    def own_files(self) -> list[Path]:
        return self._naming_files() + (self._scripts.own_files() if self._scripts else [])

    def problems(self) -> list[tuple[str, str]]:
        file = file_in(self.changes) if self._scripts else None
        if self._scripts is None or file is None or self.agent.id not in file.agents:
            return []
        events = native_events(self.agent, [event for hook in file.hooks for event in hook.events])
        return list(self._scripts.problems(events.values()))

    def may_have_ours(self) -> bool:
        # Not the user's scripts: on macOS, a look into their folder makes the system ask for permission.
        has_scripts = self.scope.is_project and self._scripts is not None and bool(self._scripts.own_files())
        return self.changes.read(self._list) is not None or has_scripts or super().may_have_ours()

    def _shared_files(self) -> list[Path]:
        return [self.path(self.agent.config.enabling.file)] if self.agent.config.enabling else []

    def _naming_files(self) -> list[Path]:
        return [self.folder / name for name in self._files]

    def _set(self, events: dict[str, str], runtime: Runtime | None) -> list[str]:
        """A bridge passes on every event, so it stays the same whatever the hooks."""
        drift = [] if events else self._set_enabled(False)
        for name in self._files:
            text = self._filled(runtime.template(f"{self.agent.id}/{name}")) if events and runtime else None
            drift += self.changes.put(self.folder / name, None if text is None else text.encode(), takes_crlf=True)
        self.changes.write(self._list, None)
        drift += self._scripts.set(events.values()) if self._scripts else []
        return drift + (self._set_enabled(True) if events else [])

    def _filled(self, template: str) -> str:
        folder = self.scope.file.parent
        if self.scope.is_project:
            place = Path(os.path.relpath(folder, self.folder)).as_posix()
        else:
            place = shown(folder, self.scope)
        values = {"folder": place, "launcher": ".hookonce/run" if self.scope.is_project else "run"}
        return re.sub(r"<<([a-z]+)>>", lambda slot: json.dumps(values[slot[1]], ensure_ascii=False)[1:-1], template)

    def _set_enabled(self, is_wanted: bool) -> list[str]:
        enabling = self.agent.config.enabling
        if enabling is None:
            return []
        document = self._open(self.path(enabling.file))
        items = document.get(enabling.key)
        places = [at for at, item in enumerate(items) if item == enabling.item] if isinstance(items, list) else []
        if is_wanted == bool(places):
            return []
        if is_wanted:
            document.append(enabling.key, enabling.item)
        for position in reversed(places):
            document.remove([*enabling.key, position])
        self._save(document, {})
        return [f"{shown(document.path, self.scope)} {'does not enable' if is_wanted else 'still enables'} the plugin."]
