"""Everything that is installed, in the project and for the user."""

from __future__ import annotations

from collections.abc import Iterable

from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.bridges import Bridged
from hookonce._install.changes import Changes
from hookonce._install.entries import Entries
from hookonce._install.hook import Installed, Slot
from hookonce._install.places import Scope
from hookonce._install.registry import Registry
from hookonce._project import SetupError


def registry_of(agent: Agent, changes: Changes) -> Registry | None:
    if changes.scope.own_folder(agent) is None:
        return None
    return (Bridged if agent.bridge else Entries)(agent, changes)


def registries(agents: Iterable[Agent], changes: Changes) -> list[Registry]:
    return [registry for agent in agents if (registry := registry_of(agent, changes))]


class Survey:
    def __init__(self, views: Iterable[Changes], agents: Iterable[Agent] = AGENTS.values()) -> None:
        self.hooks: list[Installed] = []
        self.slots: list[tuple[Agent, Scope, Slot]] = []
        """Every entry, ours or not."""
        self.errors: list[tuple[Agent, SetupError]] = []
        for registry in [registry for changes in views for registry in registries(agents, changes)]:
            try:
                self.hooks += registry.installed()
                if isinstance(registry, Entries):
                    self.slots += [(registry.agent, registry.scope, slot) for slot in registry.slots()]
            except SetupError as error:
                self.errors.append((registry.agent, error))
