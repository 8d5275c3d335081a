"""The hooks in the agents' own settings: the table that each would get, or why it cannot have one."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hookonce._core.dialect import TOOL_EVENTS
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._generated.forms import FORMS
from hookonce._install.changes import Changes
from hookonce._install.editor import Table
from hookonce._install.entries import Entries
from hookonce._install.installed import Installed, Slot
from hookonce._install.places import Scope, shown
from hookonce._install.settings import Settings
from hookonce._install.survey import registries
from hookonce._project import SetupError
from hookonce._project.foreign import matcher_problem, native_events_of
from hookonce._project.keys import ANY_OTHER_HOOK, LONGEST_TIMEOUT

COMMAND_KEYS = ["command", "bash", "powershell", "commandWindows"]
# They change only what the agent shows, or say that hooks run in turn, as ours do.
LABELS = ["name", "description", "comment", "statusMessage", "show_output", "sequential"]
# Their payloads and answers are the model's own API.
ONE_AGENTS_EVENTS = ("model:before", "model:after", "tools:select")
SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1", ".cmd", ".bat")
REASONS = {
    "async": "it runs in the background",
    "asyncRewake": "it runs in the background",
    "if": "its `if` is a rule that only the agent can read",
}


@dataclass
class Found:
    agent: Agent
    slot: Slot
    table: Table = field(default_factory=dict)
    why_left: str | None = None
    name: str | None = None
    """Of its table in hookonce.toml."""

    @property
    def events(self) -> list[str]:
        return native_events_of(self.agent.id).get(self.slot.event, [])


def found_hooks(changes: Changes, problems: list[str]) -> Iterator[Found]:
    settings = Settings(changes.scope)
    for registry in registries(AGENTS.values(), changes):
        try:
            slots = registry.others_slots() if isinstance(registry, Entries) else []
        except SetupError as error:
            problems.append(f"Not read: {error}")
            continue
        for slot in slots:
            found = described(registry.agent, slot, changes.scope)
            hook = Installed(registry.agent, changes.scope, "", slot.file, [slot.event], {}, [slot])
            for file, key in settings.switches(hook):
                found.why_left = f"it is switched off, by {key} in {shown(file, changes.scope)}"
            if registry.agent.config.entry.first_file_hides:
                first = next(each.file for each in slots if each.event == slot.event)
                found.why_left = found.why_left if first == slot.file else f"{first.name} hides it from the agent"
            yield found


def described(agent: Agent, slot: Slot, scope: Scope) -> Found:
    found = Found(agent, slot)
    found.why_left = _obstacle(found, scope)
    found.table = {} if found.why_left else _table(found)
    return found


def identity_of(table: Table) -> list[str]:
    """What tells a hook, however each agent's entry spells the way to it: its script, or else all its words."""
    line = table.get("shell") or " ".join(table.get("program", [])) or table.get("call", "").rpartition(":")[0]
    words = [re.split(r"[/\\]", word)[-1] for word in re.sub("[\"']", "", line).split()]
    return [word for word in words if word.endswith(SCRIPTS)][:1] or words


def _obstacle(found: Found, scope: Scope) -> str | None:
    agent, slot, entry = found.agent, found.slot, found.agent.config.entry
    commands = [slot.handler[key] for key in COMMAND_KEYS if key in slot.handler]
    kind = slot.handler.get("type", "command") if entry.handler.get("type") != "$event" else "command"
    known = {
        "type",
        "args",
        "timeout",
        entry.timeout_key,
        entry.matcher_key,
        *entry.fail_closed,
        *entry.handler,
        *COMMAND_KEYS,
        *LABELS,
    }
    settings = {**slot.group, **slot.handler}
    odd = [key for key, value in settings.items() if key not in known and value is not False and key[:1] not in "_$/"]
    odd = [key for key in odd if (key, settings[key]) != ("shell", "bash")]
    if kind != "command":
        return f"it is no command, but of the type {kind}"
    if not commands or not all(isinstance(each, str) and each.strip() for each in commands):
        return "it has no command"
    if not found.events or (slot.event in agent.config.skipped_events and found.events[0] not in TOOL_EVENTS):
        return f"hookonce has no event for {slot.event}"
    if found.events[0] in ONE_AGENTS_EVENTS:
        return f"only {agent.name} can run a hook at {slot.event}"
    if ".local." in slot.file.name:
        return "it is yours alone, and hookonce.toml is the team's"
    if len(set(commands)) > 1 or not ("command" in slot.handler or "bash" in slot.handler):
        return "it has a command of its own for Windows"
    if odd:
        return REASONS.get(odd[0], f"hookonce has nothing for its `{odd[0]}`")
    return _wrong_value(found) or (None if scope.is_project else _relative_path(_command(slot)))


def _wrong_value(found: Found) -> str | None:
    slot, words = found.slot, found.slot.handler.get("args", [])
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return "its `args` are not a list of texts"
    if type(_given_timeout(found)) not in (int, float) or not 0 < _given_timeout(found) < math.inf:
        return "its timeout is no number above 0"
    if not isinstance(slot.matcher or "", str):
        return "its matcher is no text"
    problem = matcher_problem(slot.matcher or "", found.agent.id)
    return problem and f"its matcher {problem}"


def _relative_path(command: Table) -> str | None:
    """Agents start a user's hook in different folders."""
    words = [*command.get("program", []), *re.split(r"[\s\"']+", command.get("shell", ""))]
    path = next((word for word in words[:2] if re.match(r"[\w.-]+/", word) and not os.path.isabs(word)), None)
    return path and f"its path {path} is relative. Start it with ~/"


def _command(slot: Slot) -> Table:
    line = slot.handler.get("command") or slot.handler["bash"]
    return {"program": [line, *slot.handler["args"]]} if "args" in slot.handler else {"shell": line}


def _given_timeout(found: Found) -> float:
    entry, handler = found.agent.config.entry, found.slot.handler
    per_second = 1 if entry.timeout_unit == "seconds" else 1000
    given = handler.get(entry.timeout_key, handler.get("timeout", FORMS[found.agent.id]["usual_timeout"] * per_second))
    return given / per_second if type(given) in (int, float) else math.nan


def _table(found: Found) -> Table:
    agent, slot, entry = found.agent, found.slot, found.agent.config.entry
    table = {**_command(slot), "as": agent.id, "on": found.events}
    siblings = [name for name, events in native_events_of(agent.id).items() if set(events) & set(found.events)]
    if [name for name in siblings if name not in agent.config.skipped_events] != [slot.event]:
        table["native_event"] = slot.event
    takes_matcher = found.events[0] in TOOL_EVENTS or slot.event in FORMS[agent.id]["matched"]
    if takes_matcher and slot.matcher not in (None, "", "*"):
        table["matcher"] = slot.matcher
    if (timeout := min(math.ceil(_given_timeout(found)), LONGEST_TIMEOUT)) != ANY_OTHER_HOOK.timeout:
        table["timeout"] = timeout
    if any(slot.handler.get(key) == value for key, value in entry.fail_closed.items()):
        table["on_error"] = "block"
    return table
