"""`import`: giving the agents' own hooks their tables, so that under each agent each fires once."""

from __future__ import annotations

import re
from collections.abc import Sequence

import tomlkit

from hookonce._generated.catalog import AGENTS
from hookonce._generated.forms import FORMS
from hookonce._install.changes import Changes
from hookonce._install.doubles import runs_hooks_of
from hookonce._install.editor import Editor, Table
from hookonce._install.entries import Entries
from hookonce._install.foreign_entries import Found, found_hooks, identity_of
from hookonce._install.places import found_at, scopes, shown
from hookonce._install.plugins import CLAUDE_CODE, Plugin
from hookonce._install.tables import table_of
from hookonce._project import Hook
from hookonce._project.foreign import expression_of
from hookonce._project.keys import MOST_HOOKS
from hookonce.hooks._catalog import READY


class Import:
    def __init__(self, changes: Changes, plugin: str | None, agents: Sequence[str]) -> None:
        """Writes the tables. Raises SetupError."""
        self._changes = changes
        self.notes: list[str] = []
        self._plugin = Plugin(plugin, changes) if plugin else None
        self.found = self._plugin.hooks() if self._plugin else list(found_hooks(changes, self.notes))
        self._editor = Editor(changes)
        self._had = self._editor.file.hooks
        self._leave_doubles()
        if self.moved:
            is_new = changes.read(changes.scope.file) is None
            here = [agent.id for agent in AGENTS.values() if is_new and found_at(agent)]
            wanted = {*agents, *here, *(hook.agent.id for hook in self.moved)}
            self._editor.add_agents(agent for agent in AGENTS if agent in wanted)
            self._write_tables()
            self.notes += self._plugin.copy() if self._plugin else []

    @property
    def moved(self) -> list[Found]:
        return [hook for hook in self.found if hook.why_left is None]

    @property
    def agents(self) -> list[str]:
        return self._editor.agents

    def remove_entries(self, changes: Changes) -> None:
        """After `sync`, so that no kill leaves a hook with no entry. The plugin is not ours to change."""
        for agent in AGENTS.values() if self._plugin is None else []:
            if slots := [hook.slot for hook in self.moved if hook.agent is agent]:
                Entries(agent, changes).remove_others(slots)

    def _leave_doubles(self) -> None:
        others = [Changes(scope) for scope in scopes() if scope.name != self._changes.scope.name]
        staying = [hook for changes in others for hook in found_hooks(changes, [])]
        staying += [hook for hook in self.found if ".local." in hook.slot.file.name]
        for hook in self.moved:
            same = (hook.agent, hook.slot.event, hook.slot.command)
            twin = next((x for x in staying if (x.agent, x.slot.event, x.slot.command) == same), None)
            tables = [each for each in self._had if _is_same_script(hook, each.table, each.events)]
            tables = [each for each in tables if self._plugin or each.is_for(hook.agent.id)]
            if twin and not self._plugin:
                hook.why_left = f"{twin.slot.file} has it too, so it would fire twice. Remove that one first"
            elif tables and not any(_covers(each, hook.table) for each in tables):
                hook.why_left = f"hookonce.toml starts it already, as `{tables[0].name}`. Remove one of the two"

    def _write_tables(self) -> None:
        groups: list[tuple[Table, list[Found]]] = []
        for hook in self.moved:
            own = [each for each in self._had if self._plugin or each.is_for(hook.agent.id)]
            if covering := next((each for each in own if _covers(each, hook.table)), None):
                hook.name = covering.name  # by an earlier import
                continue
            agents = self._agents_of(hook)
            table = {**hook.table, **({} if agents == self.agents else {"agents": agents})}
            group = next((each for each in groups if _joined(each[0], table)), None)
            if not agents:
                hook.why_left = "Claude Code runs it itself, and there is no other agent. Add one with --agent"
            elif group:
                group[0].update(_joined(group[0], table) or {})
                group[1].append(hook)
            elif len(groups) + len(self._had) < MOST_HOOKS:
                groups.append((table, [hook]))
            else:
                hook.why_left = f"hookonce.toml takes at most {MOST_HOOKS} hooks"
        for table, hooks in groups:
            name = self._editor.fresh_name(self._name_of(table))
            self._editor.add(name, {key: _readable(value) for key, value in table.items() if value != ""})
            for hook in hooks:
                hook.name = name

    def _agents_of(self, hook: Found) -> list[str]:
        """An agent that has its own entry for the same script keeps to that. The first such entry serves the rest."""
        if self._plugin and (enabled_in := self._plugin.enabled_in()):
            where = shown(enabled_in, self._changes.scope)
            note = f"Claude Code goes on running the plugin itself, by {where}. A teammate needs it enabled there too."
            self.notes += [note] * (note not in self.notes)
            return [agent for agent in self.agents if agent != CLAUDE_CODE.id]
        twins = [x for x in self.found if _is_same_script(hook, x.table or {"shell": x.slot.command}, x.events)]
        if next(each for each in twins if each.why_left is None).agent is not hook.agent:
            return [hook.agent.id]
        tables = [each for each in self._had if _is_same_script(hook, each.table, each.events)]
        scope, others = self._changes.scope, [each for each in twins if each.agent is not hook.agent]
        served = {each.agent.id for each in others}
        served |= {a for a in self.agents for x in others if x.why_left and runs_hooks_of(AGENTS[a], x.agent, scope)}
        served |= {agent for agent in self.agents for each in tables if each.is_for(agent)}
        return [agent for agent in self.agents if agent == hook.agent.id or agent not in served]

    def _name_of(self, table: Table) -> str:
        stem = re.sub(r"(?<=\w)\.\w+$", "", "".join(identity_of(table)[:1]))
        word = re.sub(r"[^A-Za-z0-9_-]+", "-", stem).strip("-")[:30] or "hook"
        return f"{self._plugin.name}-{word}" if self._plugin else f"{word}-hook" if word in READY else word


def _is_same_script(hook: Found, table: Table, events: Sequence[str]) -> bool:
    is_same_plugin = table.get("plugin") == hook.table.get("plugin")
    return is_same_plugin and identity_of(hook.table) == identity_of(table) and bool(set(events) & set(hook.events))


def _covers(hook: Hook, table: Table) -> bool:
    """Whether the hook is this table, or this table joined with others."""
    own = table_of(hook)
    if any(own.get(key) != table.get(key) for key in {*own, *table} - {"on", "matcher"}):
        return False
    matcher = table.get("matcher", "")
    spellings = [set(each.split("|")) for each in (matcher, expression_of(matcher, table["as"]))]
    is_matched = "matcher" not in own or any(parts <= set(own["matcher"].split("|")) for parts in spellings)
    return is_matched and set(table["on"]) <= set(hook.events)


def _joined(first: Table, second: Table) -> Table | None:
    """What the first needs to be both. An agent starts a command once, however many of its entries match."""
    differing = {key for key in {*first, *second} if (first.get(key) or "") != (second.get(key) or "")}
    if differing == {"on"} and "matcher" not in first and "native_event" not in first:
        return {"on": list(dict.fromkeys([*first["on"], *second["on"]]))}
    if differing != {"matcher"} or FORMS[first["as"]]["matching"] == "glob":
        return None if differing else {"on": first["on"]}
    matchers = [first.get("matcher", ""), second.get("matcher", "")]
    if not all(re.fullmatch(r"[\w|]*", each) for each in matchers):
        matchers = [expression_of(each, first["as"]) for each in matchers]
    return {"matcher": "|".join(matchers) if all(matchers) else ""}


def _readable(value: object) -> object:
    """A command with quotes stays as it was typed."""
    is_literal = isinstance(value, str) and re.search(r'["\\]', value) and "'" not in value and value.isprintable()
    return tomlkit.string(str(value), literal=True) if is_literal else value
