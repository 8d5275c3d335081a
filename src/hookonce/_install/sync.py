"""Making a scope's entries and hookonce's own files agree with its hookonce.toml."""

from __future__ import annotations

from dataclasses import dataclass, field

from hookonce._core.dialect import GATES
from hookonce._dispatch.adapter import FORMS
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._generated.tables import ROUTES
from hookonce._install.changes import Changes
from hookonce._install.editor import file_in
from hookonce._install.own_files import own_files
from hookonce._install.places import Scope, shown
from hookonce._install.runtime import RUNTIME_NAME, Runtime, own_runtime
from hookonce._install.selection import native_events
from hookonce._install.survey import registries
from hookonce._project import FILE_NAME, HookFile, SetupError, project_around
from hookonce._project.keys import FOREIGN_KEYS, MAIN_EVENTS

# The user's entries for an agent that may need them to run a project's file, whose events we cannot know.
CARRIED_EVENTS = list(dict.fromkeys([*MAIN_EVENTS, *GATES]))


@dataclass
class Synced:
    file: HookFile | None
    drift: list[tuple[Agent | None, str]] = field(default_factory=list)
    """What did not agree. With no agent, it concerns all."""
    changed: list[Agent] = field(default_factory=list)
    runtime: Runtime | None = None


def sync(changes: Changes, upgrades: bool = False) -> Synced:
    """Hooks of the first release must have been moved: their entries go."""
    scope, file = changes.scope, file_in(changes)
    _refuse_nesting(changes, file)
    runtime = _runtime(changes, upgrades)
    # Not with an earlier runtime, whose teams have no entry for announcing a pause, and need none.
    can_pause = not scope.is_managed and runtime.has("_person")
    events = {agent: _events(AGENTS[agent], file, scope, can_pause) for agent in file.agents} if file else {}
    is_needed = file is not None and (any(events.values()) or bool(events and file.all_hooks))
    _refuse_old_runtime(changes, file, runtime)
    synced = Synced(file, runtime=runtime if is_needed else None)
    files = own_files(scope, runtime, file is None or file.is_vendored)
    # An entry must never be without its launcher, even if we are killed.
    for path, content in files.items() if is_needed else []:
        synced.drift += [(None, text) for text in changes.put(path, content)]
    for registry in registries(AGENTS.values(), changes):
        wanted, before = events.get(registry.agent.id, {}), changes.changed()
        if wanted or registry.may_have_ours():
            synced.drift += [(registry.agent, text) for text in registry.register(wanted, runtime)]
        if changes.changed() != before:
            synced.changed.append(registry.agent)
    for path in [] if is_needed else files:
        synced.drift += [(None, text) for text in changes.put(path, None)]
    return synced


def is_carrier(agent: Agent) -> bool:
    """Whether the user's entry has to run a project's file, always or when the agent starts in a subfolder."""
    return agent.config.needs_root_start or "lacks_project_hooks" in ROUTES[agent.id]


def events_in_use(file: HookFile) -> list[str]:
    """By any hook, for whichever agent: so adding a hook at such an event changes no entry."""
    return [event for hook in file.hooks for event in hook.events]


def _events(agent: Agent, file: HookFile, scope: Scope, can_pause: bool) -> dict[str, str]:
    carries = agent.config.project_hides_user or (is_carrier(agent) and scope.name == "user")
    carried = CARRIED_EVENTS if carries else []
    announcing = ["session:start"] if can_pause and native_events(agent, events_in_use(file)) else []
    return native_events(agent, [*events_in_use(file), *carried, *announcing])


def _runtime(changes: Changes, upgrades: bool) -> Runtime:
    """A sound one stays, so that teammates with different versions of hookonce do not undo each other's work."""
    path = changes.scope.own_folder / RUNTIME_NAME
    found = Runtime(changes.read(path) or b"")
    if found.is_later and upgrades:
        where = shown(path, changes.scope)
        raise SetupError(f"{where} is from a later hookonce. Upgrade hookonce, or delete that file.")
    return found if not upgrades and (found.is_later or found.is_known) else own_runtime()


def _refuse_old_runtime(changes: Changes, file: HookFile | None, runtime: Runtime) -> None:
    """It would take the file for a broken one, and refuse every call."""
    if file is None or not file.is_vendored:
        return
    has_rules = file.rules or file.included or any(hook.options.get("--packs") for hook in file.all_hooks)
    has_final = any("final" in table for table in [*file.rules, *(x.table for x in file.all_hooks if not x.book)])
    has_lock = any(hook.use == "lock" for hook in file.all_hooks)
    is_foreign = any(
        hook.table.keys() & FOREIGN_KEYS or (hook.form not in ("sdk", *FORMS) and hook.agents != [hook.form])
        for hook in file.all_hooks
    )
    unknown = runtime.unknown_among([*file.agents, *(x.form for x in file.all_hooks if x.form in AGENTS)])
    for is_lacking, names in [
        (is_foreign and not runtime.has("transcript"), "no imported hooks"),
        (has_rules and not runtime.has("_rules"), "no rules and no packs"),
        ((has_final or has_lock) and not runtime.has("_person"), "neither `lock` nor `final`"),
        (unknown, f"no agent {', '.join(unknown)}"),
    ]:
        if is_lacking:
            how = f"hookonce sync --upgrade{changes.scope.flag}"
            raise SetupError(f"The runtime, build {runtime.build}, knows {names}. Run: {how}")


def _refuse_nesting(changes: Changes, file: HookFile | None) -> None:
    """An entry runs the nearest file, so an inner one would switch the outer one's guards off."""
    root = changes.scope.root
    if (
        file
        and changes.scope.is_project
        and not (root / ".git").exists()
        and (outer := project_around(str(root.parent)))
    ):
        raise SetupError(
            f"{root} lies in the project {outer}. A repository takes one {FILE_NAME}: move its hooks there."
        )
