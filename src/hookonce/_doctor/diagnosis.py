"""Why an installed hook would not fire, or not as meant, and what to do about it."""

from __future__ import annotations

import functools
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hookonce._doctor.probe import Ended, probe
from hookonce._generated.catalog import AGENTS
from hookonce._install.caveats import missing_part
from hookonce._install.changes import Changes
from hookonce._install.doubles import doubles, identity
from hookonce._install.hook import USUAL_TIMEOUT, Installed
from hookonce._install.places import found_at, scopes
from hookonce._install.plan import launch_step
from hookonce._install.selection import native_events
from hookonce._install.settings import Settings
from hookonce._install.start_functions import fallback_program
from hookonce._install.start_script import REFUSING_EXIT
from hookonce._install.survey import Survey, registries
from hookonce._launch import misfit
from hookonce._project import SetupError

MISSING_MODULE = re.compile(r"No module named '?([\w.]+)|Cannot find (?:module|package) '([^']+)")
_misfit = functools.cache(misfit)
RUN_IT = "Run `hookonce check -- COMMAND` to see more."


class Finding(NamedTuple):
    kind: str
    """broken, disabled, untrusted or twice; or note, which is no fault."""
    text: str
    fix: str


@dataclass
class Diagnosis:
    hooks: list[tuple[Installed, list[Finding]]]
    general: list[Finding]

    @property
    def is_healthy(self) -> bool:
        findings = [*self.general, *(finding for _, found in self.hooks for finding in found)]
        return all(finding.kind == "note" for finding in findings)


def diagnose(may_probe: bool) -> Diagnosis:
    survey, settings, starts = Survey(map(Changes, scopes())), Settings(scopes()[0]), _Starts(may_probe)
    unread = [
        Finding("broken", f"{agent.name}: cannot read {error}", "Mend the file.") for agent, error in survey.errors
    ]
    diagnosis = Diagnosis([], [*unread, *_agents_left_out(survey.hooks)])
    for hook in survey.hooks:
        findings = [*starts.findings(hook), *_file_findings(hook), *_agent_findings(hook, settings)]
        findings += [Finding("twice", text, fix) for text, fix in doubles(hook, survey)]
        diagnosis.hooks.append((hook, findings))
    return diagnosis


class _Starts:
    """Each command is started once, however many agents have it."""

    def __init__(self, may_probe: bool) -> None:
        self._may_probe = may_probe
        self._known: dict[tuple[Path, tuple[str, ...]], list[Finding]] = {}

    def findings(self, hook: Installed) -> list[Finding]:
        if not hook.settings:
            return []
        command, folder = list(hook.settings["command"]), hook.scope.root if hook.scope.is_project else Path.cwd()
        if not hook.agent.bridge and fallback_program(command) and not shutil.which(folder / command[0]):
            command[0] = str(fallback_program(command))
        if missing := missing_part(command, hook.scope):
            return [
                Finding("broken", f"{missing} is missing, or cannot be run.", "Put it back, or uninstall the hook.")
            ]
        key = (folder, tuple(command))
        if self._may_probe and key not in self._known:
            timeout = hook.settings.get("timeout")
            try:
                ended = probe(command, folder, timeout if isinstance(timeout, int) else USUAL_TIMEOUT)
                self._known[key] = list(_judged(ended, command))
            except (OSError, ValueError) as error:
                self._known[key] = [Finding("broken", f"It does not start: {error}", "Check its first line.")]
        return self._known.get(key, [])


def _judged(ended: Ended, command: list[str]) -> Iterator[Finding]:
    last_line = "".join(ended.stderr.strip().splitlines()[-1:])[:300]
    if missing := MISSING_MODULE.search(ended.stderr):
        module = missing[1] or missing[2]
        yield Finding("broken", f"{command[0]} cannot import {module}.", "Install it there, or install the hook again.")
    elif ended.code is None:
        yield Finding("broken", "It did not end on a harmless event.", RUN_IT)
    elif ended.code not in (0, REFUSING_EXIT):
        yield Finding("broken", f"It exits with {ended.code} on a harmless event. {last_line}".strip(), RUN_IT)
    elif ended.code == REFUSING_EXIT or last_line.startswith("hookonce: "):
        yield Finding("note", f"It starts, but does not approve a harmless event. {last_line}".strip(), RUN_IT)


def _file_findings(hook: Installed) -> list[Finding]:
    (registry,) = registries([hook.agent], Changes(hook.scope))
    try:
        return [Finding("broken", text, fix) for text, fix in registry.problems(hook)]
    except SetupError as error:
        return [Finding("broken", f"Cannot read {error}", "Mend the file.")]


def _agent_findings(hook: Installed, settings: Settings) -> Iterator[Finding]:
    for file, key in settings.switches(hook):
        yield Finding("disabled", f"`{key}` in {file} turns it off.", "Change that setting.")
    for trust in settings.open_steps(hook):
        if trust.taken:
            yield Finding("untrusted", f"{hook.agent.name} has no record that you trust it here.", trust.step)
        else:
            yield Finding("note", "It needs your trust, and hookonce cannot see whether it has it.", trust.step)
    if hook.scope.is_project and hook.agent.config.needs_git and not (hook.scope.root / ".git").exists():
        yield Finding("disabled", "A project's hooks are loaded only in a git repository.", "Run `git init`.")
    if hook.scope.is_project and hook.agent.config.needs_root_start and Path.cwd() != hook.scope.root:
        yield Finding("note", "Started in this folder, the agent does not load it.", f"Start it in {hook.scope.root}.")
    for step in launch_step(hook.agent):
        yield Finding("note", "The agent has no working hooks of its own.", step)
        if found_at(hook.agent) and (why := _misfit(hook.agent.id)):
            yield Finding("broken", f"It cannot be launched: {why}", f"Install version {hook.agent.tested_version}.")


def _agents_left_out(ours: list[Installed]) -> Iterator[Finding]:
    for agent in filter(found_at, AGENTS.values()):
        own = {identity(hook) for hook in ours if hook.agent is agent}
        lacking = {
            hook.name for hook in ours if identity(hook) not in own and native_events(agent, hook.common_events())
        }
        if lacking:
            text = f"{agent.name} is on this machine, and does not have {', '.join(sorted(lacking))}."
            flag = "" if scopes()[0].own_folder(agent) else " --user"
            yield Finding("note", text, f"If it should, install again with{flag} --agent {agent.id}.")
