"""Installing into, uninstalling from and listing several agents, with a report for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.caveats import agent_caveats
from hookonce._install.changes import Changes
from hookonce._install.doubles import doubles, runs_hooks_of
from hookonce._install.entries import Entries
from hookonce._install.hook import Hook, Installed
from hookonce._install.places import Scope, found_at, project_scope, scopes, shown
from hookonce._install.selection import native_events, select
from hookonce._install.settings import Settings
from hookonce._install.survey import Survey, registries, registry_of


@dataclass
class Outcome:
    agent: Agent
    status: str
    """installed, updated, unchanged, removed or skipped."""
    file: str | None = None
    notes: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What is left for the person."""


def install(hook: Hook, agents: Sequence[Agent], changes: Changes) -> list[Outcome]:
    outcomes = [_install(hook, agent, changes) for agent in agents]
    survey = Survey([changes, *(Changes(scope) for scope in scopes() if scope.name != changes.scope.name)])
    placed = {each.agent.id: each for each in survey.hooks if (each.scope, each.name) == (changes.scope, hook.name)}
    for outcome in outcomes:
        if own := placed.get(outcome.agent.id):
            outcome.steps += [f"The hook will fire twice. {text} {fix}" for text, fix in doubles(own, survey)]
            outcome.notes += [
                f"{reader.name} runs this entry too, but may miss tools and events. Add --agent {reader.id}."
                for reader in AGENTS.values()
                if runs_hooks_of(reader, own.agent, own.scope) and reader.id not in placed and found_at(reader)
            ]
    return outcomes


def uninstall(name: str, events: Sequence[str], agents: Sequence[Agent], changes: Changes) -> list[Outcome]:
    """With `events`, from those alone."""
    outcomes = []
    for registry in (each for each in registries(agents, changes) if each.may_have(name)):
        agent, had = registry.agent, registry.find(name)
        if registry.uninstall(name, native_events(agent, events) if events else None):
            outcome = Outcome(agent, "removed", shown(had.file if had else registry.folder, changes.scope))
            if left := registry.find(name):
                outcome.notes.append(f"It stays on {', '.join(left.common_events())}.")
            if had and isinstance(registry, Entries) and _moves_trusted_entries(had, registry):
                outcome.steps.append("The entries after it have moved up, so they need approving again.")
            outcomes.append(outcome)
    return outcomes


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


def _moves_trusted_entries(hook: Installed, registry: Entries) -> bool:
    """Whether the agent ties trust to positions, and another entry now has one of the hook's."""
    is_positional = any(
        "$group" in step for trust in hook.agent.config.trust for each in trust.taken for step in each.key
    )
    own = {(slot.file, slot.key): slot for slot in hook.slots}
    return is_positional and any(own.get((slot.file, slot.key), slot) != slot for slot in registry.slots())
