"""Finding the hooks that would fire twice for one event."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookonce._dispatch.commands import script_of
from hookonce._generated.catalog import Agent
from hookonce._install.entries import is_ours
from hookonce._install.installed import Installed, Slot
from hookonce._install.names import module_of, name_of, run_options_at
from hookonce._install.places import Scope, user_scope
from hookonce._install.selection import common_events
from hookonce._install.survey import Survey
from hookonce._project.model import READY_GUARDS


def doubles(hook: Installed, survey: Survey) -> Iterator[tuple[str, str]]:
    """What else starts the same program under the hook's agent, and the fix."""
    if hook.hook and hook.hook.use in READY_GUARDS:  # A second run of these only gives the same answer.
        return
    own = {(each.scope, each.name) for each in survey.hooks if each.agent is hook.agent}
    for other in survey.hooks:
        is_first = other.hook is None and hook.hook is None
        is_displaced = is_first and hook.agent.config.entry.merges_scopes and other.name == hook.name
        stands_aside = other.agent is not hook.agent and (other.scope, other.name) in own
        if other is hook or is_displaced or stands_aside:
            continue
        if runs_hooks_of(hook.agent, other.agent, other.scope) and _is_same(hook, other):
            fix = f"Run: hookonce uninstall{other.scope.flag} --agent {other.agent.id} {other.name}"
            yield f"{other.scope.file if other.hook else other.file} has it too.", fix
    if len({(slot.event, slot.matcher) for slot in hook.slots}) < len(hook.slots):
        yield f"{hook.file} has it twice for one event.", "Run: hookonce sync"
    by_hand = [
        slot.file
        for agent, scope, slot in survey.slots
        if runs_hooks_of(hook.agent, agent, scope) and _share_an_event(hook, agent, [slot.event]) and _names(slot, hook)
    ]
    for file in dict.fromkeys(by_hand):
        yield f"An entry in {file} that hookonce did not write starts it too.", "Remove that entry."


def runs_hooks_of(agent: Agent, owner: Agent, scope: Scope) -> bool:
    return owner is agent or scope.name in agent.config.also_reads.get(owner.id, [])


def _share_an_event(hook: Installed, agent: Agent, natives: Sequence[str]) -> bool:
    return any(event in hook.common_events() for native in natives for event in common_events(agent, native))


def _is_same(hook: Installed, other: Installed) -> bool:
    # One file may have a ready hook under several names, on purpose.
    is_twin = (
        hook.scope == other.scope and hook.hook and other.hook and hook.settings["command"] != other.settings["command"]
    )
    return not is_twin and identity(hook) == identity(other) and _share_an_event(hook, other.agent, other.events)


def identity(hook: Installed) -> str:
    """Unlike its name, the same in the project and for the user."""
    if not hook.settings.get("command"):
        return f"{hook.scope.name}:{hook.name}"
    root, command = hook.scope.root, hook.settings["command"]
    return name_of([str(root / word) if os.path.isfile(root / word) else word for word in command], user_scope())


def _names(slot: Slot, hook: Installed) -> bool:
    command, text = hook.settings.get("command"), slot.handler.get("command") or slot.handler.get("bash")
    if not command or not isinstance(text, str) or is_ours(slot):
        return False
    command = command[command.index("--") + 1 :] if run_options_at(command) and "--" in command[:-1] else command
    program = script_of(command) or module_of(command) or command[0]
    return (
        program != "hookonce" and re.search(rf"(?<![\w.-]){re.escape(Path(program).name)}(?![\w.-])", text) is not None
    )
