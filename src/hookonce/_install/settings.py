"""Reading, never writing, an agent's own settings: whether the person trusts a hook, or has turned hooks off."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hookonce._documents import Document, value_at
from hookonce._documents.templates import filled_in
from hookonce._generated.catalog import Setting, Trust
from hookonce._install.changes import Changes
from hookonce._install.installed import Installed, Slot
from hookonce._install.places import Scope
from hookonce._project import SetupError

Values = dict[str, Any]


class Settings:
    def __init__(self, project: Scope) -> None:
        self._project = project
        self._files: dict[Path, Any] = {}

    def open_steps(self, hook: Installed) -> list[Trust]:
        """Those that were not taken, and those of which that cannot be told."""
        steps = [step for step in hook.agent.config.trust if hook.scope.name in step.scopes]
        return [step for step in steps if not all(self._is_taken(step, hook, each) for each in _entry_values(hook))]

    def switches(self, hook: Installed) -> Iterator[tuple[Path, str]]:
        """The file, and the key or the line, of each setting that turns the hook off."""
        for switch in hook.agent.config.switches:
            found = [self._holds_in(switch, hook, values) for values in _entry_values(hook)]
            yield from dict.fromkeys(filter(None, found))

    def _is_taken(self, step: Trust, hook: Installed, values: Values) -> bool:
        if step.hashed:
            text = json.dumps(filled_in(step.hashed, values), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            values["$hash"] = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        root = self._project.root
        folders = [root, *root.parents] if step.inherited else [root]
        return any(
            self._holds_in(setting, hook, {**values, "$project": spelling})
            for setting in step.taken
            for folder in folders
            for spelling in _spellings(folder)
        )

    def _holds_in(self, setting: Setting, hook: Installed, values: Values) -> tuple[Path, str] | None:
        """The first file that has the key decides."""
        for name in filled_in(setting.files, values) if hook.scope.name in setting.scopes else []:
            path = self._project.path(hook.agent.config, name)
            key = [*setting.under.get(path.name, []), *filled_in(setting.key, values)]
            found = value_at(self._read(path), key)
            if found is not None:
                items = found if isinstance(found, list) else [found]
                held = [value for value in filled_in(setting.values, values) if value in items]
                return (path, ".".join(key) or held[0]) if held else None
        return None

    def _read(self, path: Path) -> Any:
        if path not in self._files:
            try:
                content = Changes(self._project).read(path)
                self._files[path] = Document(path, content).value if path.suffix else _lines(content)
            except SetupError:
                self._files[path] = None
        return self._files[path]


def _lines(content: bytes | None) -> list[str]:
    return [line.strip() for line in (content or b"").decode("utf-8-sig", "replace").splitlines()]


def _spellings(folder: Path) -> set[str]:
    """On Windows, agents store a path with either slash, and some in lower case."""
    own = [str(folder), folder.as_posix()]
    return {*own, *(each.lower() for each in own if os.name == "nt")}


def _entry_values(hook: Installed) -> list[Values]:
    return [_slot_values(slot) for slot in hook.slots] or [{"$file": os.fspath(hook.file)}]


def _slot_values(slot: Slot) -> Values:
    positions = [step for step in slot.key if isinstance(step, int)]
    return {
        "$file": os.fspath(slot.file),
        "$event": re.sub(r"(?<=[a-z])(?=[A-Z])", "_", slot.event).lower(),
        "$group": positions[0],
        "$handler": positions[-1],
        "$matcher": slot.matcher,
        "$command": slot.command,
        "$failure": slot.handler.get("onFailure"),
        "$timeout": slot.handler.get("timeout"),
    }
