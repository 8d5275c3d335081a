"""Everything that is installed, in the project and for the user."""

from __future__ import annotations

from collections.abc import Iterable

from hookonce._core.dialect import GATES
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.bridges import Bridged
from hookonce._install.changes import Changes
from hookonce._install.editor import file_in
from hookonce._install.entries import Entries
from hookonce._install.installed import Installed, Slot
from hookonce._install.places import Scope
from hookonce._install.registry import Registry
from hookonce._install.selection import seconds_at, select
from hookonce._install.tables import command_of, released_name
from hookonce._project import Hook, HookFile, SetupError


def registry_of(agent: Agent, changes: Changes) -> Registry | None:
    if changes.scope.agent_folder(agent) is None:
        return None
    return (Bridged if agent.bridge else Entries)(agent, changes)


def registries(agents: Iterable[Agent], changes: Changes) -> list[Registry]:
    return [registry for agent in agents if (registry := registry_of(agent, changes))]


class Survey:
    def __init__(self, views: Iterable[Changes], agents: Iterable[Agent] = AGENTS.values()) -> None:
        self.files: dict[Scope, HookFile] = {}
        self.hooks: list[Installed] = []
        self.slots: list[tuple[Agent, Scope, Slot]] = []
        """Every entry, ours or not."""
        self.errors: list[tuple[Agent | None, SetupError]] = []
        """With no agent, it is hookonce.toml that cannot be read."""
        for changes in views:
            try:
                if file := file_in(changes):
                    self.files[changes.scope] = file
            except SetupError as error:
                self.errors.append((None, error))
            for agent in agents:
                try:
                    self._add(agent, changes)
                except SetupError as error:
                    self.errors.append((agent, error))

    def _add(self, agent: Agent, changes: Changes) -> None:
        file, registry = self.files.get(changes.scope), registry_of(agent, changes)
        if registry is not None:
            self.hooks += registry.first_hooks()
        if isinstance(registry, Entries):
            self.slots += [(agent, changes.scope, slot) for slot in registry.slots()]
        if file is not None and agent.id in file.agents:
            own = [_installed(hook, agent, changes.scope, registry) for hook in file.all_hooks if hook.is_for(agent.id)]
            self.hooks += [each for each in own if each.events]


def _installed(hook: Hook, agent: Agent, scope: Scope, registry: Registry | None) -> Installed:
    selection = select(agent, hook.events, hook.tools)
    gates = [native for native, event in selection.events.items() if event in GATES]
    timeout = min(int(hook.timeout), *(seconds_at(agent, native) for native in gates or ["*"]))
    settings = {"command": command_of(hook), "tools": selection.tools, "timeout": timeout, "onError": hook.on_error}
    slots = [slot for slot in registry.own_slots() if slot.event in selection.events] if registry else []
    file = slots[0].file if slots else registry.main_file() if registry else scope.file
    return Installed(agent, scope, released_name(hook), file, list(selection.events), settings, slots, hook)
