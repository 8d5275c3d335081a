"""Editing hookonce.toml so that the person's comments, order and line ends stay."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from hookonce._documents import BYTE_ORDER_MARK
from hookonce._install.changes import Changes
from hookonce._project import LOCAL_NAME, HookFile, SetupError, read_file
from hookonce._project.keys import VERSION
from hookonce._project.lines import statements
from hookonce._project.loading import hook_file
from hookonce._project.validation import checked_files, checked_managed_file
from hookonce._toml import TOMLDecodeError, loads

Table = dict[str, Any]
EMPTY = f"version = {VERSION}\nagents = []\n"
# What `install` wrote, once its hooks are gone.
LEFT_BY_INSTALL = re.compile(rf"version = {VERSION}\nagents = \[[^#\n]*\]\n*")


def file_in(changes: Changes) -> HookFile | None:
    """The scope's file as it will be. Raises SetupError."""
    scope = changes.scope
    read_file(str(scope.file))  # which refuses one that is too large, before it is read
    content = changes.read(scope.file)
    local = read_file(str(scope.root / LOCAL_NAME)) if scope.is_project else None
    return None if content is None else _checked(changes, content, local)


def _checked(changes: Changes, content: bytes, local: bytes | None) -> HookFile:
    def included(path: str) -> bytes | None:
        read_file(path)
        return changes.read(Path(path))

    folder, is_users = str(changes.scope.file.parent), not changes.scope.is_project
    if changes.scope.is_managed:
        return hook_file([checked_managed_file(folder, content, included)], folder, is_users)
    return hook_file(checked_files(folder, content, local, is_users, included), folder, is_users)


class Editor:
    """Each edit goes into the changes at once."""

    def __init__(self, changes: Changes) -> None:
        self._changes, self._path = changes, changes.scope.file
        file_in(changes)
        text = (changes.read(self._path) or EMPTY.encode()).decode()
        self._mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._text = text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n")

    @property
    def file(self) -> HookFile:
        """Without the local file, and also while one edit still waits for the next."""
        return _checked(self._changes, self._text.encode(), None)

    @property
    def agents(self) -> list[str]:
        listed = loads(self._text)["agents"]
        return [listed] if isinstance(listed, str) else list(listed)

    def fresh_name(self, name: str) -> str:
        file = self._path.with_name(LOCAL_NAME)
        taken = {
            *loads(self._text).get("hooks", {}),
            *loads((read_file(str(file)) or b"").decode("utf-8-sig")).get("hooks", {}),
        }
        return next(each for each in [name, *(f"{name}-{n}" for n in range(2, len(taken) + 3))] if each not in taken)

    def set_agents(self, agents: list[str]) -> None:
        if agents != self.agents:
            self._edit(lambda top: top.update(agents=agents))

    def add_agents(self, agents: Iterable[str]) -> None:
        self.set_agents(list(dict.fromkeys([*self.agents, *agents])))

    def include(self, path: str) -> None:
        listed = loads(self._text).get("include", [])
        listed = [listed] if isinstance(listed, str) else listed
        if path not in listed:
            self._edit(lambda top: top.update(include=[*listed, path]))

    def add(self, name: str, table: Table) -> None:
        header = tomlkit.key(name).as_string()
        lines = "".join(f"{key} = {tomlkit.item(value).as_string()}\n" for key, value in table.items())
        text = self._text + "\n" * (not self._text.endswith("\n")) + f"\n[hooks.{header}]\n{lines}"
        self._edit(lambda top: top.setdefault("hooks", {}).update({name: table}), text)

    def change(self, name: str, before: Table, after: Table) -> None:
        """A key that means the same in both stays as the person wrote it."""

        def apply(top: Any) -> None:
            table = top["hooks"][name]
            for key in (before.keys() - after.keys()) & table.keys():
                del table[key]
            table.update({key: value for key, value in after.items() if before.get(key) != value})

        self._edit(apply)

    def remove(self, name: str) -> None:
        """tomlkit would take the comments that follow a table along with it."""
        headers = [(steps, start) for steps, start, is_header in statements(self._text) if is_header]
        ends = [start for _, start in headers[1:]] + [len(self._text)]
        text = self._text
        for (steps, start), end in zip(headers, ends):
            if steps == ["hooks", name]:
                lines = text[start:end].splitlines(keepends=True)
                own = max(
                    number for number, line in enumerate(lines, 1) if line.strip() and not line.lstrip().startswith("#")
                )
                before = text[:start]
                text = (before[:-1] if before.endswith("\n\n") else before) + "".join(lines[own:]) + text[end:]
                break
        self._edit(lambda top: top["hooks"].pop(name), text)

    def delete_if_bare(self) -> bool:
        is_bare = LEFT_BY_INSTALL.fullmatch(self._text) is not None and not self._path.is_symlink()
        if is_bare:
            self._changes.write(self._path, None)
        return is_bare

    def _edit(self, apply: Callable[[Any], object], text: str | None = None) -> None:
        """`text` is the result as we would cut it. In a file that is laid out otherwise, tomlkit makes the edit."""
        wanted = loads(self._text)
        apply(wanted)
        if text is None or not _says(text, wanted):
            with contextlib.suppress(TOMLKitError, ValueError):
                document = tomlkit.parse(self._text)
                apply(document)
                text = document.as_string()
        if text is None or not _says(text, wanted):
            raise SetupError(f"hookonce cannot edit {self._path} safely. Edit it by hand, then run: hookonce sync")
        if text != self._text:
            self._text = text
            try:
                self._changes.write(self._path, (self._mark + text.replace("\n", self._line_end)).encode())
            except UnicodeEncodeError:
                raise SetupError(f"{self._path} can hold only words that are valid UTF-8.") from None


def _says(text: str, wanted: Table) -> bool:
    try:
        return {"hooks": {}, **loads(text)} == {"hooks": {}, **wanted}
    except TOMLDecodeError:
        return False
