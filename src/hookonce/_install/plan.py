"""`install` and `uninstall`: editing one hook's tables, syncing, and a report for each agent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.caveats import agent_caveats, hook_caveats, steps_for
from hookonce._install.changes import Changes
from hookonce._install.doubles import doubles, runs_hooks_of
from hookonce._install.editor import Editor, Table
from hookonce._install.entries import Entries
from hookonce._install.installed import Installed
from hookonce._install.migration import move_first_hooks
from hookonce._install.places import found_at, scopes, shown, user_scope
from hookonce._install.selection import select
from hookonce._install.survey import Survey, registry_of
from hookonce._install.sync import is_carrier, sync
from hookonce._install.tables import by_agent, command_of, same_hooks, with_settings, write_tables
from hookonce._project import Hook
from hookonce._project.keys import HOOK_KEYS
from hookonce._project.loading import hook_file
from hookonce._project.validation import checked_table


@dataclass
class Outcome:
    agent: Agent
    status: str
    """installed, updated, unchanged, removed or skipped."""
    file: str | None = None
    notes: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What is left for the person."""


@dataclass
class Report:
    outcomes: list[Outcome]
    notes: list[str] = field(default_factory=list)
    command: list[str] | None = None


def install(name: str, table: Table, agents: Sequence[Agent], are_named: bool, changes: Changes) -> Report:
    """Unless the agents `are_named`, the hook is also for those that the file has already."""
    scope, moved = changes.scope, move_first_hooks(changes, [name])
    editor = Editor(changes)
    chosen = [agent for agent in AGENTS.values() if agent in agents or (not are_named and agent.id in editor.agents)]
    (hook,) = hook_file(
        [checked_table(str(scope.file), name, table)], str(scope.file.parent), not scope.is_project
    ).hooks
    old = same_hooks(editor, [name], table)
    had = by_agent(old, editor.agents)
    reached = [agent.id for agent in chosen if _is_reached(agent, hook, editor, changes)]
    everyone = [
        agent.id for agent in chosen if agent.id in reached or (not are_named and reached and agent.id in editor.agents)
    ]
    wanted = {agent: each for agent, each in had.items() if AGENTS[agent] not in chosen} | dict.fromkeys(
        everyone, table
    )
    editor.add_agents(reached)
    write_tables(editor, name, old, wanted, are_named)
    _tidy(editor, changes, had.keys() - wanted.keys())
    synced = sync(changes)
    survey = Survey([changes, *(Changes(each) for each in scopes() if each.name != scope.name)])
    names = [each.name for each in same_hooks(editor, [name], table)]
    placed = {
        each.agent.id: each for each in survey.hooks if each.scope == scope and each.hook and each.hook.name in names
    }
    outcomes = []
    for agent in chosen:
        is_same = had.get(agent.id) == table and not any(each in (None, agent) for each, _ in synced.drift)
        if agent.id in reached:
            status = "unchanged" if is_same else "updated" if agent.id in had else "installed"
        else:
            status = "removed" if agent.id in had and agent.id not in wanted else "skipped"
        before = next((each for each in old if each.is_for(agent.id) and agent.id in had), None)
        outcomes.append(_described(Outcome(agent, status), hook, before, placed, survey, changes))
    return Report(
        outcomes,
        [*_replaced_options(had, table, chosen), *hook_caveats(hook, scope), *moved_note(moved)],
        command_of(hook),
    )


def uninstall(
    names: Sequence[str], table: Table | None, events: Sequence[str], agents: Sequence[Agent], changes: Changes
) -> Report:
    """With `events`, from those alone."""
    scope, before = changes.scope, Survey([Changes(changes.scope)], agents)
    moved = move_first_hooks(changes, names)
    editor = Editor(changes)
    old = same_hooks(editor, names, table)
    wanted = by_agent(old, editor.agents)
    lost = {hook.agent.id: hook for hook in moved if not hook.settings and hook.agent.id not in wanted}
    outcomes = [Outcome(hook.agent, "removed", shown(hook.file, scope)) for hook in lost.values()]
    for agent, hook in [
        (agent, hook) for agent in agents for hook in old if agent.id in wanted and hook.is_for(agent.id)
    ]:
        left = [event for event in hook.events if events and event not in events]
        registry = registry_of(agent, changes)
        if left != hook.events:
            outcomes.append(Outcome(agent, "removed", shown(registry.main_file() if registry else scope.file, scope)))
            settings = {
                key: value for key, value in wanted.pop(agent.id, {}).items() if key not in ("timeout", "on_error")
            }
            if stays := sorted(set(select(agent, left, hook.tools).events.values()), key=left.index):
                wanted[agent.id] = with_settings(settings, left, hook.tools, int(hook.timeout), hook.on_error)
                outcomes[-1].notes.append(f"It stays on {', '.join(stays)}.")
    if not outcomes:
        changes.discard()
        return Report([])
    write_tables(editor, old[0].name if old else names[0], old, wanted, names_agents=True)
    _tidy(editor, changes, {outcome.agent.id for outcome in outcomes})
    sync(changes)
    for outcome in outcomes:
        if moves_trusted_entries(outcome.agent, before, changes):
            outcome.steps.append("The entries after it have moved up, so they need approving again.")
    return Report(outcomes, moved_note([hook for hook in moved if hook.name not in names]))


def moved_note(moved: Sequence[Installed]) -> list[str]:
    names = ", ".join(dict.fromkeys(hook.name for hook in moved))
    return [f"Moved into hookonce.toml: {names}. Restart the agents that are running."] if moved else []


def moves_trusted_entries(agent: Agent, before: Survey, changes: Changes) -> bool:
    """Whether the agent ties trust to positions, and an entry of the person's now has another."""
    registry = registry_of(agent, changes)
    is_positional = any("$group" in step for trust in agent.config.trust for each in trust.taken for step in each.key)
    if not is_positional or not isinstance(registry, Entries):
        return False
    were = [slot for owner, _, slot in before.slots if owner is agent]
    return any(slot not in were for slot in registry.slots() if slot not in registry.own_slots())


def _is_reached(agent: Agent, hook: Hook, editor: Editor, changes: Changes) -> bool:
    has_a_way_in = registry_of(agent, changes) is not None or agent.id in editor.agents
    return has_a_way_in and bool(select(agent, hook.events, hook.tools).events)


def _tidy(editor: Editor, changes: Changes, left: set[str]) -> None:
    """Take out the agents that were `left` with no hook. The user's entry for a carrier has a use without one."""
    hooks = editor.file.hooks
    if not hooks and editor.delete_if_bare():
        return
    idle = {agent for agent in left if hooks and not any(hook.is_for(agent) for hook in hooks)}
    is_project = changes.scope.is_project
    editor.set_agents(
        [agent for agent in editor.agents if agent not in idle or (is_carrier(AGENTS[agent]) and not is_project)]
    )


def _described(
    outcome: Outcome, hook: Hook, before: Hook | None, placed: dict[str, Installed], survey: Survey, changes: Changes
) -> Outcome:
    agent, scope = outcome.agent, changes.scope
    registry, own = registry_of(agent, changes), placed.get(agent.id)
    if registry is None and outcome.status == "skipped":
        has_user_hooks = scope.is_project and user_scope().agent_folder(agent)
        outcome.notes.append(
            "It has no project hooks. Install with --user." if has_user_hooks else "It has no hooks to install."
        )
        return outcome
    outcome.notes += agent_caveats(agent, scope, hook)
    if own is None:
        return outcome
    had = select(agent, before.events, before.tools).events.values() if before else []
    if lost := [event for event in dict.fromkeys(had) if event not in own.common_events()]:
        outcome.notes.insert(0, f"The hook is no longer on {', '.join(lost)}: installing again replaces the events.")
    outcome.file = shown(own.file, scope)
    outcome.steps += steps_for(own, changes)
    outcome.steps += [f"The hook will fire twice. {text} {fix}" for text, fix in doubles(own, survey)]
    outcome.notes += [
        f"{reader.name} runs this entry too, but may miss events. Add --agent {reader.id}."
        for reader in AGENTS.values()
        if runs_hooks_of(reader, agent, scope) and reader.id not in placed and found_at(reader)
    ]
    return outcome


def _replaced_options(had: dict[str, Table], table: Table, agents: Sequence[Agent]) -> list[str]:
    old = [(key, value) for agent in agents for key, value in had.get(agent.id, {}).items() if key not in HOOK_KEYS]
    lost = dict.fromkeys(f"{key} = {value!r}" for key, value in old if table.get(key) != value)
    return [f"Installing again replaces the options. It had: {'; '.join(lost)}"] if lost else []
