"""What `sync` and `doctor` tell the person about a whole file: what it cannot put right by itself."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.caveats import hook_caveats, reach_caveats, scope_caveats, steps_for
from hookonce._install.changes import Changes
from hookonce._install.editor import file_in
from hookonce._install.own_files import NAMES
from hookonce._install.places import Scope, found_at, user_scope
from hookonce._install.plan import Outcome
from hookonce._install.rule_caveats import unhonoured_rules
from hookonce._install.selection import answers_at, native_events
from hookonce._install.survey import Survey, registry_of
from hookonce._install.sync import CARRIED_EVENTS, Synced, events_in_use, is_carrier
from hookonce._process.child import run_child
from hookonce._process.lookup import which
from hookonce._project import FILE_NAME, LOCAL_NAME, Hook, HookFile, SetupError
from hookonce._state.trust import is_trusted

GIT_SECONDS = 10


def file_notes(synced: Synced, changes: Changes) -> Iterator[str]:
    file, runtime = synced.file, synced.runtime
    for hook in file.all_hooks if file else []:
        yield from (f"{hook.name}: {caveat}" for caveat in hook_caveats(hook, changes.scope))
    yield from (f"{text} {fix}" for _, text, fix in (unheard_local_hooks(file) if file else []))
    yield from (f"{text} {fix}" for text, fix in hidden_files(synced, changes))
    if runtime and runtime.is_later:
        yield f"The runtime, build {runtime.build}, is from a later hookonce. Upgrade, to have it checked."
    elif runtime and not runtime.is_own:
        yield f"The runtime, build {runtime.build}, is from an earlier hookonce. To replace it: hookonce sync --upgrade"


def agent_outcomes(synced: Synced, changes: Changes) -> Iterator[Outcome]:
    file, survey = synced.file, Survey([changes])
    for agent in AGENTS.values():
        if file is None or agent.id not in file.agents:
            yield from [Outcome(agent, "removed")] if agent in synced.changed else []
            continue
        outcome = Outcome(agent, "updated" if agent in synced.changed else "unchanged")
        outcome.notes = [*_notes_under(agent, file, changes.scope), *scope_caveats(agent, changes.scope)]
        hooks = [hook for hook in survey.hooks if hook.agent is agent]
        outcome.steps = list(dict.fromkeys(step for hook in hooks for step in steps_for(hook, changes)))
        if changes.scope.is_project and registry_of(agent, changes) is None:
            steps = carrying_steps(agent, changes.scope)
            outcome.steps += (
                [f"It has no project hooks, so each person's own entry runs them. {steps}"] if steps else []
            )
        if not found_at(agent) and agent not in synced.changed:
            outcome.steps.clear()
        yield outcome


def carrying_steps(agent: Agent, project: Scope) -> str | None:
    """What is still needed for the user's entry to run the project's file under this agent."""
    if not is_carrier(agent):
        return None
    try:
        own = file_in(Changes(user_scope()))
    except SetupError:
        own = None
    commands = [] if own and agent.id in own.agents else [f"`hookonce sync --user --agent {agent.id}`"]
    commands += [] if is_trusted(str(project.root)) else ["`hookonce trust`"]
    return f"Run {', then '.join(commands)}." if commands else None


def unheard_local_hooks(file: HookFile) -> Iterator[tuple[Hook, str, str]]:
    """The local file never changes a tracked one, so it can use only the entries that are there."""
    for hook in file.local_hooks:
        if events := [event for event in hook.events if event not in events_in_use(file)]:
            text = f"{hook.name}, in {LOCAL_NAME}, is on {', '.join(events)}, for which there is no entry."
            yield hook, text, f"Add a hook on that event to {FILE_NAME}, or move this one to your own file."


def hidden_files(synced: Synced, changes: Changes) -> Iterator[tuple[str, str]]:
    """What git would leave out of a teammate's clone, or put into it by mistake."""
    scope, git = changes.scope, which("git")
    if not scope.is_project or synced.file is None or git is None:
        return
    registries = filter(None, (registry_of(AGENTS[agent], changes) for agent in synced.file.agents))
    needed = [
        scope.file,
        *(scope.own_folder / name for name in NAMES),
        *(path for each in registries for path in each.own_files()),
    ]
    needed += [Path(hook.folder, path) for hook in synced.file.hooks for path in _paths_named_by(hook)]
    needed += [scope.root / name for name in synced.file.included]
    names = [
        path.relative_to(scope.root).as_posix()
        for path in needed
        if path.is_relative_to(scope.root) and _exists(path, changes)
    ]
    listed = "".join(f"{name}\0" for name in [*names, LOCAL_NAME])
    done = run_child(
        [git, "check-ignore", "--stdin", "-z"], os.fsencode(listed), os.environ, GIT_SECONDS, cwd=str(scope.root)
    )
    ignored = done.stdout.split("\0")
    if hidden := [name for name in dict.fromkeys(names) if name in ignored]:
        yield (
            f"git ignores {', '.join(hidden)}, which a clone needs.",
            "Change .gitignore, or add that with `git add --force`.",
        )
    if done.code in (0, 1) and LOCAL_NAME not in ignored and (scope.root / LOCAL_NAME).exists():
        yield f"git does not ignore {LOCAL_NAME}, which is yours alone.", "Add it to .gitignore."


def _exists(path: Path, changes: Changes) -> bool:
    return path.is_file() or (path in changes.changed() and changes.read(path) is not None)


def _paths_named_by(hook: Hook) -> list[str]:
    """Its own script. What a package manager puts there is ignored on purpose."""
    words = [hook.function_file] if hook.call else (hook.program or [])[:2]
    return [
        word for word in words if not word.startswith((".venv/", "venv/", "node_modules/", "..")) and len(word) < 200
    ]


def _notes_under(agent: Agent, file: HookFile, scope: Scope) -> Iterator[str]:
    yield from unhonoured_rules(agent, file.rules)
    for hook in (hook for hook in file.all_hooks if hook.is_for(agent.id) and hook.book is None):
        yield from (f"{hook.name}: {caveat}" for caveat in reach_caveats(agent, hook))
        natives = (
            native_events(agent, ["tool:after"]) if hook.use == "secrets" and not hook.options["--no-mask"] else {}
        )
        if natives and not any("replace_output" in answers_at(agent, *each) for each in natives.items()):
            yield f"{hook.name}: It cannot replace a tool's output, so nothing is masked."
    if scope.is_project and agent.config.needs_root_start and agent.bridge is None:
        uncarried = [event for event in dict.fromkeys(events_in_use(file)) if event not in CARRIED_EVENTS]
        if uncarried := [event for event in uncarried if native_events(agent, [event])]:
            yield f"Hooks on {', '.join(uncarried)} run only when it is started in the project's root."
