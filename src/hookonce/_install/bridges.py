"""Hooks in a bridge's list, with the bridge's own files beside it."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from hookonce._generated.catalog import Agent
from hookonce._install.changes import Changes
from hookonce._install.hook import Hook, Installed, is_argv, stored_settings
from hookonce._install.registry import Registry
from hookonce._install.selection import Selection

VERSION = 1
SOURCES = Path(__file__).parent.parent / "_bridges"
INSTALL_AGAIN = "Install the hook again."


class Bridged(Registry):
    def __init__(self, agent: Agent, changes: Changes) -> None:
        super().__init__(agent, changes)
        assert agent.bridge is not None
        self._bridge = agent.bridge
        self._list = self.folder / agent.bridge.hook_list

    def installed(self) -> list[Installed]:
        return [
            Installed(
                self.agent, self.scope, str(item.get("name", item["command"][-1])), self._list, item["events"], item
            )
            for item in self._hooks()
        ]

    def problems(self, hook: Installed) -> list[tuple[str, str]]:
        problems = []
        for path, content in self._files().items():
            found = self.changes.read(path)
            if found is None or found.replace(b"\r\n", b"\n") != content.replace(b"\r\n", b"\n"):
                problems.append((f"{path} is {'not from this hookonce' if found else 'missing'}.", INSTALL_AGAIN))
        if (enabling := self.agent.config.enabling) and not self._enabled_at():
            problems.append((f"{self.path(enabling.file)} does not enable the plugin.", INSTALL_AGAIN))
        return problems

    def _shared_files(self) -> list[Path]:
        return [self.path(self.agent.config.enabling.file)] if self.agent.config.enabling else []

    def _naming_files(self, name: str) -> list[Path]:
        return [self._list]

    def _add(self, hook: Hook, selection: Selection) -> None:
        item = {**stored_settings(hook, selection.tools, hook.timeout), "events": list(selection.events)}
        hooks = self._hooks()
        if self.find(hook.name):
            self._write_list([item if each.get("name") == hook.name else each for each in hooks])
        else:
            self._write_list([*hooks, item])
        for path, content in self._files().items():
            self.changes.write(path, content)
        if (enabling := self.agent.config.enabling) and not self._enabled_at():
            document = self._open(self.path(enabling.file))
            document.append(enabling.key, enabling.item)
            self._save(document, {})

    def _remove(self, name: str, events: Collection[str] | None) -> None:
        if not self.find(name):
            return
        hooks = []
        for item in self._hooks():
            if item.get("name") != name:
                hooks.append(item)
            elif left := [event for event in item["events"] if events is not None and event not in events]:
                hooks.append({**item, "events": left})
        if not hooks:
            self._disable()
            for path in self._files():
                self.changes.write(path, None)
        self._write_list(hooks)

    def _enabled_at(self) -> list[int]:
        enabling = self.agent.config.enabling
        items = self._open(self.path(enabling.file)).get(enabling.key) if enabling else None
        return (
            [at for at, item in enumerate(items) if item == enabling.item]
            if enabling and isinstance(items, list)
            else []
        )

    def _disable(self) -> None:
        if enabling := self.agent.config.enabling:
            document = self._open(self.path(enabling.file))
            for position in reversed(self._enabled_at()):
                document.remove([*enabling.key, position])
            self._save(document, {})

    def _files(self) -> dict[Path, bytes]:
        return {
            self.folder / name: b"".join((SOURCES / source).read_bytes() for source in sources)
            for name, sources in self._bridge.files.items()
        }

    def _hooks(self) -> list[dict[str, Any]]:
        document = self._open(self._list)
        if not document.value:
            return []
        if document.get(["version"]) != VERSION:
            raise document.refusal("its `version` is not one that this hookonce knows. Upgrade hookonce")
        hooks = document.get(["hooks"])
        if not isinstance(hooks, list) or not all(_is_hook(item) for item in hooks):
            raise document.refusal("`hooks` should list hooks, each with its `command` and its `events`")
        return hooks

    def _write_list(self, hooks: list[dict[str, Any]]) -> None:
        if hooks == self._hooks():
            return
        root = {"root": Path(os.path.relpath(self.scope.root, self.folder)).as_posix()} if self.scope.is_project else {}
        text = json.dumps({"version": VERSION, **root, "hooks": hooks}, indent=2) + "\n"
        self.changes.write(self._list, text.encode() if hooks else None)


def _is_hook(item: Any) -> bool:
    return isinstance(item, dict) and is_argv(item.get("command")) and is_argv(item.get("events"))
