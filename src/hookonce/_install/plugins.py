"""A Claude Code plugin's hooks. Its files are copied, so that a teammate who lacks the plugin has them too."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hookonce._documents import Document
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.entries import Entries
from hookonce._install.foreign_entries import Found, described
from hookonce._install.places import shown, user_path
from hookonce._project import SetupError, read_file

CLAUDE_CODE = AGENTS["claude-code"]
INSTALLED = "~/.claude/plugins/installed_plugins.json"
MANIFEST, USUAL_HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
LEFT_OUT = (".git", "__pycache__", ".in_use")
MOST_FILES, MOST_BYTES = 2000, 20 * 2**20


class Plugin:
    def __init__(self, named: str, changes: Changes) -> None:
        """`named` is its folder, or the name under which Claude Code has installed it. Raises SetupError."""
        self._changes = changes
        self.folder = (Path(named) if os.path.isdir(named) else _installed_at(named)).resolve()
        self._manifest = _document(self.folder / MANIFEST)
        self._own_name = str(self._manifest.get(["name"]) or self.folder.name)
        self.name = re.sub(r"[^\w-]+", "-", self._own_name, flags=re.ASCII).strip("-")[:40] or "plugin"
        scope = changes.scope
        is_in_the_project = scope.is_project and self.folder.is_relative_to(scope.root.resolve())
        self._copy = None if is_in_the_project else scope.own_folder / "plugins" / self.name
        start = scope.file.parent if self._copy else scope.root.resolve()
        self.path = Path(os.path.relpath(self._copy or self.folder, start)).as_posix()
        """For its tables."""

    def hooks(self) -> list[Found]:
        entries, (file, *_) = Entries(CLAUDE_CODE, self._changes), CLAUDE_CODE.config.project
        slots = [slot for document, key in self._lists() for slot in entries.slots_in(file._replace(key=key), document)]
        if not slots:
            raise SetupError(f"{self.folder} has no hooks, in {USUAL_HOOKS} or {MANIFEST}.")
        found = [described(CLAUDE_CODE, slot, self._changes.scope) for slot in slots]
        for hook in found:
            hook.table.update({"plugin": self.path} if hook.table else {})
        return found

    def enabled_in(self) -> Path | None:
        """The settings by which Claude Code runs its hooks itself."""
        scope, config = self._changes.scope, CLAUDE_CODE.config
        for file in [*reversed(config.project if scope.is_project else []), *config.user]:
            listed = _document(path := scope.path(config, file.path)).get(["enabledPlugins"])
            for key, is_enabled in listed.items() if isinstance(listed, dict) else []:
                if key.partition("@")[0] == self._own_name:
                    return path if is_enabled else None
        return None

    def copy(self) -> list[str]:
        """Gives a note if it does."""
        if self._copy is None:
            return []
        files = {path.relative_to(self.folder): path for path in self._files()}
        for name, path in files.items():
            self._changes.write(self._copy / name, path.read_bytes())
            if path.stat().st_mode & 0o100:
                self._changes.make_runnable(self._copy / name)
        for old in [path for path in self._copy.rglob("*") if path.is_file()]:
            if old.relative_to(self._copy) not in files:
                self._changes.write(old, None)
        where = shown(self._copy, self._changes.scope)
        return [f"The plugin's files are copied to {where}. Check that its licence allows that."]

    def _lists(self) -> Iterator[tuple[Document, list[str]]]:
        named: Any = self._manifest.get(["hooks"])
        if isinstance(named, dict):
            yield self._manifest, ["hooks", "hooks"] if "hooks" in named else ["hooks"]
        paths = [each for each in (named if isinstance(named, list) else [named]) if isinstance(each, str)]
        for path in dict.fromkeys((self.folder / each).resolve() for each in [USUAL_HOOKS, *paths]):
            if path.suffix == ".json":
                yield _document(path), ["hooks"]

    def _files(self) -> Iterator[Path]:
        count = size = 0
        for folder, folders, names in os.walk(self.folder, followlinks=True):
            folders[:] = [name for name in folders if name not in LEFT_OUT]
            for path in [Path(folder, name) for name in [*folders, *names] if name not in LEFT_OUT]:
                if not path.resolve().is_relative_to(self.folder):  # it would be committed
                    raise SetupError(f"{path} leads out of the plugin, to {path.resolve()}.")
                count, size = count + 1, size + (path.stat().st_size if path.is_file() else 0)
                if count > MOST_FILES or size > MOST_BYTES:
                    limit = f"{MOST_FILES:,} files and {MOST_BYTES >> 20} MiB"
                    raise SetupError(f"{self.folder} is too large to copy: the limit is {limit}.")
                if path.is_file():
                    yield path


def _document(path: Path) -> Document:
    return Document(path, read_file(str(path)))


def _installed_at(name: str) -> Path:
    listed = _document(user_path(CLAUDE_CODE.config, INSTALLED)).get(["plugins"])
    places = {
        key: place["installPath"]
        for key, each in (listed.items() if isinstance(listed, dict) else [])
        for place in (each if isinstance(each, list) else [each])
        if isinstance(place, dict) and isinstance(place.get("installPath"), str)
    }
    keys = [key for key in places if name.casefold() in (key.casefold(), key.partition("@")[0].casefold())]
    if len(keys) > 1:
        raise SetupError(f"Several plugins have the name {name}. Name one of: {', '.join(keys)}.")
    if not keys:
        others = f" Those are: {', '.join(places)}." if places else ""
        raise SetupError(f"{name} is no folder, and no plugin that Claude Code has installed.{others}")
    return Path(places[keys[0]])
