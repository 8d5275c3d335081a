"""Installing into, uninstalling from and listing several agents, with a report for each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install import InstallError
from hookonce._install.bridges import Bridged
from hookonce._install.caveats import agent_caveats
from hookonce._install.changes import Changes
from hookonce._install.entries import Entries
from hookonce._install.hook import Hook, Installed
from hookonce._install.places import Scope, found_at, project_scope, shown
from hookonce._install.registry import Registry
from hookonce._install.selection import native_events, select
from hookonce._install.settings import Settings


@dataclass
class Outcome:
    agent: Agent
    status: str
    """installed, updated, unchanged, removed or skipped."""
    file: str | None = None
    notes: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What is left for the person."""


def registry_of(agent: Agent, changes: Changes) -> Registry | None:
    if changes.scope.own_folder(agent) is None:
        return None
    return (Bridged if agent.bridge else Entries)(agent, changes)


def install(hook: Hook, agents: Sequence[Agent], changes: Changes) -> list[Outcome]:
    outcomes = [_install(hook, agent, changes) for agent in agents]
    for outcome in outcomes:
        if outcome.status != "skipped":
            outcome.notes += _readers(outcome.agent, hook.name, changes)
    return outcomes


def uninstall(name: str, events: Sequence[str], agents: Sequence[Agent], changes: Changes) -> list[Outcome]:
    """With `events`, from those alone."""
    outcomes = []
    for registry in filter(None, (registry_of(agent, changes) for agent in _mentioning(name, agents, changes))):
        agent, had = registry.agent, registry.find(name)
        if registry.uninstall(name, native_events(agent, events) if events else None):
            outcome = Outcome(agent, "removed", shown(had.file if had else registry.folder, changes.scope))
            if left := registry.find(name):
                outcome.notes.append(f"It stays on {', '.join(left.common_events())}.")
            if had and isinstance(registry, Entries) and _moves_trusted_entries(had, registry):
                outcome.steps.append("The entries after it have moved up, so they need approving again.")
            outcomes.append(outcome)
    return outcomes


def _mentioning(name: str, agents: Iterable[Agent], changes: Changes) -> list[Agent]:
    return [agent for agent in agents if (registry := registry_of(agent, changes)) and registry.may_have(name)]


def everything_installed(scopes: Iterable[Scope]) -> Iterator[tuple[Registry, list[Installed] | InstallError]]:
    for changes in map(Changes, scopes):
        for registry in filter(None, (registry_of(agent, changes) for agent in AGENTS.values())):
            try:
                yield registry, registry.installed()
            except InstallError as error:
                yield registry, error


def launch_step(agent: Agent) -> list[str]:
    if not (agent.bridge and agent.bridge.launched):
        return []
    return [f"Start it with `hookonce launch {agent.id}`. Plain `{agent.config.program}` runs no hooks."]


def _install(hook: Hook, agent: Agent, changes: Changes) -> Outcome:
    scope, registry = changes.scope, registry_of(agent, changes)
    if registry is None:
        has_user_hooks = scope.is_project and Scope("user", scope.root).own_folder(agent)
        why = "It has no project hooks. Install with --user." if has_user_hooks else "It has no hooks to install."
        return Outcome(agent, "skipped", notes=[why])
    selection = select(agent, hook.events, hook.tools)
    notes = list(agent_caveats(agent, scope, hook, selection))
    had, before = registry.find(hook.name), changes.changed()
    if not selection.events:
        return Outcome(agent, "removed" if registry.uninstall(hook.name) else "skipped", notes=notes)
    registry.install(hook, selection)
    now = registry.find(hook.name)
    assert now is not None
    if lost := [event for event in (had.common_events() if had else []) if event not in now.common_events()]:
        notes.insert(0, f"The hook is no longer on {', '.join(lost)}: installing again replaces the events.")
    settings = Settings(scope if scope.is_project else project_scope())
    steps = [f"{problem} {fix}" for problem, fix in registry.problems(now)]
    steps += [f"`{key}` in {file} turns the hook off." for file, key in settings.switches(now)]
    steps += [trust.step for trust in settings.open_steps(now)] + launch_step(agent)
    status = "unchanged" if changes.changed() == before else "updated" if had else "installed"
    return Outcome(agent, status, shown(now.file, scope), notes, steps)


def _readers(agent: Agent, name: str, changes: Changes) -> Iterator[str]:
    for reader in AGENTS.values():
        is_reader = changes.scope.name in reader.config.also_reads.get(agent.id, []) and found_at(reader)
        if is_reader and not _mentioning(name, [reader], changes):
            yield f"{reader.name} runs this entry too, but may miss tools and events. Add --agent {reader.id}."


def _moves_trusted_entries(hook: Installed, registry: Entries) -> bool:
    """Whether the agent ties trust to positions, and another entry now has one of the hook's."""
    is_positional = any(
        "$group" in step for trust in hook.agent.config.trust for each in trust.taken for step in each.key
    )
    own = {(slot.file, slot.key): slot for slot in hook.slots}
    return is_positional and any(own.get((slot.file, slot.key), slot) != slot for slot in registry.slots())
