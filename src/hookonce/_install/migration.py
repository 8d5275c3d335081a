"""Moving the hooks that the first release stored, each by itself, into hookonce.toml."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from hookonce._generated.catalog import AGENTS, EVENTS, TOOLS
from hookonce._install.changes import Changes
from hookonce._install.editor import Editor, Table
from hookonce._install.installed import Installed
from hookonce._install.names import NAME, name_of
from hookonce._install.places import shown
from hookonce._install.selection import select
from hookonce._install.survey import registries
from hookonce._install.tables import by_agent, command_table, same_hooks, tool_in_the_file, with_settings, write_tables
from hookonce._project import SetupError
from hookonce._project.first_lists import whole_seconds
from hookonce._project.keys import HOOK_NAME, usual_settings


def move_first_hooks(changes: Changes, replaced: Collection[str] = ()) -> list[Installed]:
    """It only writes their tables: registering the dispatcher removes the rest, in the same change of each file.

    A hook whose settings are lost may go only if it is among the `replaced`.
    """
    ours = [registry for registry in registries(AGENTS.values(), changes) if registry.may_have_ours()]
    found = [hook for registry in ours for hook in registry.first_hooks()]
    for hook in found:
        if not hook.settings and hook.name not in replaced:
            raise SetupError(
                f"{shown(hook.file, hook.scope)} starts the hook {hook.name}, whose script is missing or damaged."
                f" Restore that, or run: hookonce uninstall{hook.scope.flag} {hook.name}"
            )
    moved = [hook for hook in found if hook.settings and hook.common_events()]
    if moved:
        editor = Editor(changes)
        editor.add_agents(hook.agent.id for hook in moved)
        for name in _in_their_order(moved):
            _move(editor, name, [hook for hook in moved if _name(hook) == name])
    return found


def _name(hook: Installed) -> str:
    """A list that was written by hand has none."""
    is_given = re.fullmatch(NAME, hook.name) and re.fullmatch(HOOK_NAME, hook.name)
    return hook.name if is_given else name_of(hook.settings["command"], hook.scope)


def _in_their_order(hooks: list[Installed]) -> list[str]:
    """A bridge's list has it, and there it mattered."""
    return list(dict.fromkeys(map(_name, sorted(hooks, key=lambda hook: hook.agent.bridge is None))))


def _move(editor: Editor, name: str, hooks: list[Installed]) -> None:
    shared = _table(hooks)
    is_one = all(_is_as_stored(hook, shared, hooks[0]) for hook in hooks)
    tables = {hook.agent.id: shared if is_one else _table([hook]) for hook in hooks}
    old = same_hooks(editor, [name], shared)
    # What the file says already stands: a `sync` may have been killed, or the person may have written it.
    write_tables(editor, name, old, {**tables, **by_agent(old, editor.agents)}, names_agents=False)


def _table(hooks: Sequence[Installed]) -> Table:
    """One install under several agents was stored in each agent's own words."""
    settings = hooks[0].settings
    try:
        table = command_table(settings["command"], hooks[0].scope, keeps_python=False)
    except ValueError:  # It fails at every event, and goes on doing so.
        table = {"program": settings["command"]}
    usual = usual_settings(table.get("use"))
    tools = _tools(hooks)
    events = [event for event in EVENTS if any(event in hook.common_events() for hook in hooks)]
    # One native event may stand for several, of which only one was asked for.
    narrowed = [
        e for e in events if all(select(hook.agent, [e], tools).events.keys() <= set(hook.events) for hook in hooks)
    ]
    fitting = [each for each in (usual.events, narrowed) if all(_has_events(hook, each, tools) for hook in hooks)]
    timeout = whole_seconds(max(hook.settings["timeout"] for hook in hooks))
    # A ready guard blocked on its own errors, whatever its entry said.
    on_error = "block" if usual.on_error == "block" else settings["onError"]
    return with_settings(table, [*fitting, events][0], tools, timeout, on_error)


def _tools(hooks: Sequence[Installed]) -> list[str]:
    filtered = [hook for hook in hooks if hook.settings["tools"]]
    left = {(hook.agent.id, name) for hook in filtered for name in hook.settings["tools"]}
    stored, tools = set(left), []
    for tool in TOOLS:
        natives = {(hook.agent.id, name) for hook in filtered for name in select(hook.agent, [], [tool]).tools}
        if natives <= stored and natives & left:
            tools.append(tool)
            left -= natives
    return tools + sorted({tool_in_the_file(name) if name not in TOOLS else f"native:{name}" for _, name in left})


def _has_events(hook: Installed, events: Sequence[str], tools: Sequence[str]) -> bool:
    return select(hook.agent, events, tools).events.keys() == set(hook.events)


def _is_as_stored(hook: Installed, table: Table, first: Installed) -> bool:
    usual = usual_settings(table.get("use"))
    tools, timeout = table.get("tools", usual.tools), hook.settings["timeout"]
    return (
        all(hook.settings[key] == first.settings[key] for key in ("command", "onError"))
        and (timeout >= table.get("timeout", usual.timeout) or timeout in hook.agent.config.entry.longest_wait.values())
        and _has_events(hook, table.get("on", usual.events), tools)
        and (bool(hook.settings["tools"]) or not select(hook.agent, [], tools).tools)
        and set(hook.settings["tools"]) >= set(select(hook.agent, [], [each for each in tools if each in TOOLS]).tools)
    )
