"""The dispatcher's entries in an agent's config files. New ones are appended, and no entry ever moves past another."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from hookonce._core.dialect import GATES
from hookonce._documents import Document
from hookonce._generated.catalog import HookFile
from hookonce._install.entry_text import OURS, entry_forms
from hookonce._install.first_scripts import name_in, settings_in
from hookonce._install.installed import Installed, Slot
from hookonce._install.places import shown
from hookonce._install.registry import Registry
from hookonce._install.runtime import Runtime
from hookonce._install.selection import seconds_at

# With these the file does not parse for the agent. The rest only earn a warning, and survive our edits.
SYNTAX_ERRORS = ("comments", "trailing commas")


class Entries(Registry):
    def first_hooks(self) -> list[Installed]:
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
        return [slot for file, document in self._documents() for slot in self.slots_in(file, document)]

    def own_slots(self) -> list[Slot]:
        return list(filter(is_ours, self.slots()))

    def others_slots(self) -> list[Slot]:
        """All but ours, also in the files that we never write to."""
        return [slot for each in self._all_documents() for slot in self.slots_in(*each) if not is_ours(slot)]

    def remove_others(self, unwanted: Collection[Slot]) -> None:
        """They are told by what they say, since our own entries may have moved them."""
        for file, document in self._all_documents():
            for slot in reversed(list(self.slots_in(file, document))):
                if any(replace(each, key=slot.key) == slot and each.group == slot.group for each in unwanted):
                    self._delete(document, slot)
            self._save(document, self.scope.hook_files(self.agent)[0].needs)

    def ours_alone(self) -> dict[str, bytes | None]:
        contents: dict[str, bytes | None] = {}
        for file, document in self._documents():
            copy = Document(document.path, None)
            for slot in self._own_slots(file, document):
                if any(map(OURS.search, slot.texts)):
                    handler, key = document.get(slot.key), self._item_key(slot)[:-1]
                    copy.append(key, {**slot.group, "hooks": [handler]} if self._has_groups(slot.event) else handler)
            for name in file.needs.keys() & document.value.keys() if copy.value else []:
                copy.put([name], document.value[name])
            contents[file.path] = copy.content() if copy.value else None
        return contents

    def main_file(self) -> Path:
        return self._shared_files()[0]

    def problems(self) -> list[tuple[str, str]]:
        used = {slot.file for slot in self.own_slots()}
        return [
            each
            for file, document in self._documents()
            if document.path in used
            for each in self._file_problems(file, document)
        ]

    def _file_problems(self, file: HookFile, document: Document) -> Iterator[tuple[str, str]]:
        ignored = f"{self.agent.name} loads no hook from"
        entry = self.agent.config.entry
        takes = entry.takes
        for liberty, line in document.liberties().items():
            if liberty not in takes and document.path.suffix == ".json":
                yield f"{ignored} {document.path}:{line}, because of its {liberty}.", f"Remove the {liberty}."
        if "symlink" not in takes and self.scope.is_project and document.path.resolve() != document.path:
            yield f"{ignored} {document.path}, because a symlink leads to it.", "Put the file itself there."
        for key in file.needs.keys() - document.value.keys():
            yield f"{ignored} {document.path}, because it has no `{key}`.", "Run: hookonce sync"
        for key in sorted(document.value.keys() - set(file.only_keys)) if file.only_keys else []:
            yield f"{ignored} {document.path}, because of its key `{key}`.", "Remove that key."
        for slot in self.slots_in(file, document):
            if entry.only_events and slot.event not in entry.only_events:
                yield f"{ignored} {document.path}, because of its event `{slot.event}`.", "Remove that entry."
            for key in sorted(slot.handler.keys() - set(entry.only_keys)) if entry.only_keys else []:
                yield f"{ignored} {document.path}, because an entry has the key `{key}`.", "Remove that key."
            if slot.handler.get("type") == "command" and not any(map(bool, _commands(slot))):
                yield (
                    f"{document.path} has an entry for {slot.event} with no command, which may void the file.",
                    "Remove it.",
                )

    def _shared_files(self) -> list[Path]:
        return [self.path(file.path) for file in self.scope.hook_files(self.agent)]

    def _naming_files(self) -> list[Path]:
        return self._shared_files()

    def _set(self, events: dict[str, str], runtime: Runtime | None) -> list[str]:
        scripts = [self._script(hook.name) for hook in self.first_hooks()]
        documents, before, drift = self._documents(), self.own_slots(), []
        homes = {native: self._home(documents, native) for native in events}
        for file, document in documents:
            own, content = [native for native in events if homes[native] is document], document.content()
            for key in file.needs.keys() - document.value.keys() if own else []:
                document.put([key], file.needs[key])
            for steps, value in _leaves(self._pins()) if own else []:
                document.put(steps, value)
            for native in own:
                self._write(file, document, native, events[native])
            if document.content() != content:
                self._refuse_unloadable(self._open(document.path))  # as the person has it, for the line
            self._drop(file, document, kept=own)
            self._save(document, {**file.needs, **self._pins()})
            if document.content() != content:
                drift.append(self._difference(document.path, before, self._own_slots(file, document)))
        for script in scripts:
            self.changes.write(script, None)
        return drift

    def _pins(self) -> dict[str, Any]:
        return self.agent.config.managed.pins if self.scope.is_managed and self.agent.config.managed else {}

    def _difference(self, path: Path, before: list[Slot], after: list[Slot]) -> str:
        had, has = (
            {slot.event: (slot.matcher, slot.handler) for slot in slots if slot.file == path}
            for slots in (before, after)
        )
        kinds = {
            "has no entry for": [event for event in has if event not in had],
            "has an altered entry for": [event for event in has if had.get(event, has[event]) != has[event]],
            "has an entry too many for": [
                event
                for event in had
                if event not in has or sum(slot.event == event and slot.file == path for slot in before) > 1
            ],
        }
        told = [f"{kind} {', '.join(events)}" for kind, events in kinds.items() if events]
        return f"{shown(path, self.scope)} {', and '.join(told) or 'lacks a key that the agent needs'}."

    def _script(self, name: str) -> Path:
        return self.folder / f"{name}.sh"

    def _documents(self) -> list[tuple[HookFile, Document]]:
        opened = [(file, self._open(self.path(file.path))) for file in self.scope.hook_files(self.agent)]
        return [(_as_laid_out(file, document), document) for file, document in opened]

    def _all_documents(self) -> list[tuple[HookFile, Document]]:
        more = [file for file in self.agent.config.other_files if file.path.startswith("~") != self.scope.is_project]
        places = [(file, self.path(file.path)) for file in more]
        found = [(file, path) for file, place in places for path in sorted(place.parent.glob(place.name))]
        own = self._documents()
        return own + [(file, self._open(path)) for file, path in found if path not in self._shared_files()]

    def _home(self, documents: list[tuple[HookFile, Document]], native: str) -> Document:
        """The file that the agent reads this event from, or else the one to which the person moved our entry."""
        for file, document in documents:
            if self.agent.config.entry.first_file_hides:
                if self._event_key(file, document, native) in _table(document.get(file.key)):
                    return document
            elif self._own_slots(file, document):
                return document
        return documents[0][1]

    def _refuse_unloadable(self, document: Document) -> None:
        for liberty, line in document.liberties().items():
            if liberty in SYNTAX_ERRORS and liberty not in self.agent.config.entry.takes:
                raise document.refusal(f"{self.agent.name} takes no {liberty}, and would ignore the file", line)

    def _write(self, file: HookFile, document: Document, native: str, event: str) -> None:
        entry, seconds = self.agent.config.entry, seconds_at(self.agent, native)
        values = {"$event": native, "$label": f"hookonce-{self.scope.name}-{native}"}
        values.update(entry_forms(self.agent, self.scope, event, seconds))
        handler: dict[str, Any] = {key: values.get(text, text) for key, text in entry.handler.items()}
        if entry.timeout_key:
            handler[entry.timeout_key] = seconds * (1 if entry.timeout_unit == "seconds" else 1000)
        handler.update(entry.fail_closed if event in GATES else {})
        for key, inner in entry.nested.items():
            handler[key] = {name: handler.pop(name) for name in inner}
        matcher = {entry.matcher_key: entry.matcher} if entry.matcher else {}
        item = {**matcher, "hooks": [handler]} if self._has_groups(native) else handler
        for slot in self._own_slots(file, document, native):
            if self._is_alone(document, slot):
                return document.replace(self._item_key(slot), item)
            if slot.matcher is None:
                return document.replace(slot.key, handler)
            break
        while shared := self._own_slots(file, document, native):
            self._delete(document, shared[-1])
        document.append(self._list_key(file, document, native), item)

    def _drop(self, file: HookFile, document: Document, kept: Collection[str]) -> None:
        """Remove our entries, but for the first of each kept event."""
        slots = self._own_slots(file, document)
        for position, slot in reversed(list(enumerate(slots))):
            if slot.event not in kept or any(earlier.event == slot.event for earlier in slots[:position]):
                self._delete(document, slot)

    def _delete(self, document: Document, slot: Slot) -> None:
        document.remove(self._item_key(slot) if self._is_alone(document, slot) else slot.key)

    def _list_key(self, file: HookFile, document: Document, native: str) -> list[str]:
        is_one_list = self.agent.config.entry.layout == "list"
        return file.key if is_one_list else [*file.key, self._event_key(file, document, native)]

    def _event_key(self, file: HookFile, document: Document, native: str) -> str:
        entry = self.agent.config.entry
        other = entry.other_event_keys.get(native, "")
        return other if other in _table(document.get(file.key)) else entry.event_keys.get(native, native)

    def _has_groups(self, native: str) -> bool:
        return self.agent.config.entry.layout == "grouped" and native not in self.agent.config.entry.flat_events

    def _item_key(self, slot: Slot) -> tuple[str | int, ...]:
        return slot.key[:-2] if self._has_groups(slot.event) else slot.key

    def _is_alone(self, document: Document, slot: Slot) -> bool:
        """The person may have added a handler of their own to our group."""
        return not self._has_groups(slot.event) or len(document.get(slot.key[:-1])) == 1

    def _own_slots(self, file: HookFile, document: Document, native: str | None = None) -> list[Slot]:
        slots = self.slots_in(file, document)
        return [slot for slot in slots if is_ours(slot) and native in (None, slot.event)]

    def slots_in(self, file: HookFile, document: Document) -> Iterator[Slot]:
        entry, hooks = self.agent.config.entry, document.get(file.key)
        natives = {key: native for native, key in [*entry.event_keys.items(), *entry.other_event_keys.items()]}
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
            for handler_key, handler in inner if self._has_groups(event) else [(key, item)]:
                group = {} if handler is item else {name: item[name] for name in item if name != "hooks"}
                flat = {name: value for name, value in handler.items() if name not in entry.nested}
                flat.update(each for name in entry.nested for each in _table(handler.get(name)).items())
                yield Slot(document.path, event, handler_key, item.get(entry.matcher_key), flat, group)


def is_ours(slot: Slot) -> bool:
    return name_in(slot.handler.get("command")) is not None or any(map(OURS.search, slot.texts))


def _as_laid_out(file: HookFile, document: Document) -> HookFile:
    is_bare = file.key_is_optional and document.value and file.key[0] not in document.value
    return file._replace(key=[]) if is_bare else file


def _leaves(table: dict[str, Any]) -> Iterator[tuple[list[str], Any]]:
    for key, value in table.items():
        yield from (([key, *x], leaf) for x, leaf in _leaves(value)) if isinstance(value, dict) else [([key], value)]


def _commands(slot: Slot) -> list[Any]:
    return [slot.handler.get(key) for key in ("command", "bash", "powershell")]


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: Any) -> list[tuple[int, dict[str, Any]]]:
    return (
        [(index, item) for index, item in enumerate(value) if isinstance(item, dict)] if isinstance(value, list) else []
    )
