"""Hooks as entries in an agent's config files. New ones are appended, and no entry ever moves past another."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from hookonce._core.dialect import GATES, TOOL_EVENTS
from hookonce._documents import Document
from hookonce._generated.catalog import HookFile
from hookonce._install.hook import Hook, Installed, Slot
from hookonce._install.registry import Registry
from hookonce._install.selection import Selection, matcher
from hookonce._install.start_script import entry_command, name_in, script_text, settings_in

# With these the file does not parse for the agent. The rest only earn a warning, and survive our edits.
SYNTAX_ERRORS = ("comments", "trailing commas")


class Entries(Registry):
    def installed(self) -> list[Installed]:
        by_name: dict[str, list[Slot]] = {}
        for slot in self.slots():
            if name := name_in(slot.handler.get("command")):
                by_name.setdefault(name, []).append(slot)
        return [
            Installed(
                self.agent,
                self.scope,
                name,
                slots[0].file,
                list(dict.fromkeys(slot.event for slot in slots)),
                settings_in(self.changes.read(self._script(name))),
                slots,
            )
            for name, slots in by_name.items()
        ]

    def slots(self) -> list[Slot]:
        """Ours and everyone else's."""
        return [slot for file, document in self._documents() for slot in self._slots(file, document)]

    def problems(self, hook: Installed) -> list[tuple[str, str]]:
        problems = []
        if not hook.settings:
            problems.append((f"{self._script(hook.name)} is missing or damaged.", "Install the hook again."))
        hidden: set[str] = set()
        for file, document in self._documents():
            events = {slot.event for slot in hook.slots if slot.file == document.path}
            if events:
                problems += self._file_problems(file, document)
            if self.agent.config.entry.first_file_hides and events & hidden:
                where = f"{', '.join(sorted(events & hidden))} in {document.path}"
                problems.append((f"An earlier file hides {where}.", "Install the hook again."))
            hidden |= set(_table(document.get(file.key)))
        return problems

    def _file_problems(self, file: HookFile, document: Document) -> Iterator[tuple[str, str]]:
        ignored = f"{self.agent.name} loads no hook from"
        takes = self.agent.config.entry.takes
        for liberty, line in document.liberties().items():
            if liberty not in takes and document.path.suffix == ".json":
                yield f"{ignored} {document.path}:{line}, because of its {liberty}.", f"Remove the {liberty}."
        if "symlink" not in takes and self.scope.is_project and document.path.resolve() != document.path:
            yield f"{ignored} {document.path}, because a symlink leads to it.", "Put the file itself there."
        for key in file.needs.keys() - document.value.keys():
            yield f"{ignored} {document.path}, because it has no `{key}`.", "Install the hook again."
        for key in sorted(document.value.keys() - set(file.only_keys)) if file.only_keys else []:
            yield f"{ignored} {document.path}, because of its key `{key}`.", "Remove that key."
        for slot in self._slots(file, document):
            if slot.handler.get("type") == "command" and not any(map(bool, _commands(slot))):
                yield (
                    f"{document.path} has an entry for {slot.event} with no command, which may void the file.",
                    "Remove it.",
                )

    def _shared_files(self) -> list[Path]:
        return [self.path(file.path) for file in self.scope.hook_files(self.agent)]

    def _naming_files(self, name: str) -> list[Path]:
        return [*self._shared_files(), self._script(name)]

    def _add(self, hook: Hook, selection: Selection) -> None:
        gates = [native for native, event in selection.events.items() if event in GATES]
        timeout = min(self._timeout(hook, native) for native in gates or ["*"])
        script = script_text(self.agent, self.scope, hook, selection, timeout)
        self.changes.write(self._script(hook.name), script.encode(errors="surrogateescape"))
        documents = self._documents()
        homes = {native: self._home(documents, hook.name, native) for native in selection.events}
        for file, document in documents:
            own = [native for native in selection.events if homes[native] is document]
            if own:
                self._prepare(file, document)
            for native in own:
                self._write(file, document, hook, native, selection)
            self._drop(file, document, hook.name, kept=own)
            self._save(document, file.needs)

    def _remove(self, name: str, events: Collection[str] | None) -> None:
        for file, document in self._documents():
            others = [
                slot.event for slot in self._slots(file, document) if events is not None and slot.event not in events
            ]
            self._drop(file, document, name, kept=others)
            self._save(document, file.needs)
        if self.find(name) is None:
            self.changes.write(self._script(name), None)

    def _script(self, name: str) -> Path:
        return self.folder / f"{name}.sh"

    def _documents(self) -> list[tuple[HookFile, Document]]:
        return [(file, self._open(self.path(file.path))) for file in self.scope.hook_files(self.agent)]

    def _home(self, documents: list[tuple[HookFile, Document]], name: str, native: str) -> Document:
        """The file that the agent reads this event from, or else the one to which the person moved our entry."""
        for file, document in documents:
            if self.agent.config.entry.first_file_hides:
                if self._event_key(native) in _table(document.get(file.key)):
                    return document
            elif self._own_slots(file, document, name):
                return document
        return documents[0][1]

    def _prepare(self, file: HookFile, document: Document) -> None:
        for liberty, line in document.liberties().items():
            if liberty in SYNTAX_ERRORS and liberty not in self.agent.config.entry.takes:
                raise document.refusal(f"{self.agent.name} takes no {liberty}, and would ignore the file", line)
        for key in file.needs.keys() - document.value.keys():
            document.put([key], file.needs[key])

    def _write(self, file: HookFile, document: Document, hook: Hook, native: str, selection: Selection) -> None:
        entry, event = self.agent.config.entry, selection.events[native]
        blocks = hook.on_error == "block" and event in GATES
        command = entry_command(self.agent, self.scope, self._script(hook.name), native, blocks)
        values = {"$command": command, "$event": native, "$label": f"hookonce-{hook.name}-{native}"}
        handler: dict[str, Any] = {
            key: re.sub(r"\$[a-z]+", lambda found: values[found[0]], text) for key, text in entry.handler.items()
        }
        if entry.timeout_key:
            handler[entry.timeout_key] = self._timeout(hook, native) * (1 if entry.timeout_unit == "seconds" else 1000)
        handler.update(entry.fail_closed if blocks else {})
        is_filtered = event in TOOL_EVENTS and entry.matcher != "none" and native not in entry.unfiltered_events
        tools = {entry.matcher_key: matcher(entry, selection.tools)} if is_filtered and selection.tools else {}
        item = {**tools, "hooks": [handler]} if entry.layout == "grouped" else {**handler, **tools}
        for slot in self._own_slots(file, document, hook.name, native):
            if self._is_alone(document, slot):
                return document.replace(self._item_key(slot), item)
            if slot.matcher == tools.get(entry.matcher_key):
                return document.replace(slot.key, handler)
        while shared := self._own_slots(file, document, hook.name, native):
            self._delete(document, shared[-1])
        document.append(file.key if entry.layout == "list" else [*file.key, self._event_key(native)], item)

    def _drop(self, file: HookFile, document: Document, name: str, kept: Collection[str]) -> None:
        """Remove the hook's entries, but for the first of each kept event."""
        slots = self._own_slots(file, document, name)
        for position, slot in reversed(list(enumerate(slots))):
            if slot.event not in kept or any(earlier.event == slot.event for earlier in slots[:position]):
                self._delete(document, slot)

    def _delete(self, document: Document, slot: Slot) -> None:
        document.remove(self._item_key(slot) if self._is_alone(document, slot) else slot.key)

    def _timeout(self, hook: Hook, native: str) -> int:
        limits = self.agent.config.entry.longest_wait
        return min(hook.timeout, limits.get(native, limits.get("*", hook.timeout)))

    def _event_key(self, native: str) -> str:
        return self.agent.config.entry.event_keys.get(native, native)

    def _item_key(self, slot: Slot) -> tuple[str | int, ...]:
        return slot.key[:-2] if self.agent.config.entry.layout == "grouped" else slot.key

    def _is_alone(self, document: Document, slot: Slot) -> bool:
        """The person may have added a handler of their own to our group."""
        return self.agent.config.entry.layout != "grouped" or len(document.get(slot.key[:-1])) == 1

    def _own_slots(self, file: HookFile, document: Document, name: str, native: str | None = None) -> list[Slot]:
        slots = self._slots(file, document)
        return [slot for slot in slots if name_in(slot.handler.get("command")) == name and native in (None, slot.event)]

    def _slots(self, file: HookFile, document: Document) -> Iterator[Slot]:
        entry, hooks = self.agent.config.entry, document.get(file.key)
        natives = {key: native for native, key in entry.event_keys.items()}
        items: list[tuple[str, tuple[str | int, ...], dict[str, Any]]]
        if entry.layout == "list":
            event_key = next(key for key, text in entry.handler.items() if text == "$event")
            items = [(str(item.get(event_key)), (*file.key, index), item) for index, item in _tables(hooks)]
        else:
            items = [
                (natives.get(event, event), (*file.key, event, index), item)
                for event, listed in _table(hooks).items()
                for index, item in _tables(listed)
            ]
        for event, key, item in items:
            inner = [((*key, "hooks", index), handler) for index, handler in _tables(item.get("hooks"))]
            for handler_key, handler in inner if entry.layout == "grouped" else [(key, item)]:
                yield Slot(document.path, event, handler_key, item.get(entry.matcher_key), handler)


def _commands(slot: Slot) -> list[Any]:
    return [slot.handler.get(key) for key in ("command", "bash", "powershell")]


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: Any) -> list[tuple[int, dict[str, Any]]]:
    return (
        [(index, item) for index, item in enumerate(value) if isinstance(item, dict)] if isinstance(value, list) else []
    )
