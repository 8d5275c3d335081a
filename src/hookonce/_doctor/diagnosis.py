"""Why a hook would not fire, or not as meant, and what to do about it."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hookonce._doctor import probe
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.caveats import launch_step, missing_part
from hookonce._install.changes import Changes
from hookonce._install.doubles import doubles, identity
from hookonce._install.installed import Installed
from hookonce._install.managed import organisations_hooks
from hookonce._install.places import Scope, found_at, scopes
from hookonce._install.remarks import carrying_steps, hidden_files, unheard_local_hooks
from hookonce._install.rule_caveats import dead_rules
from hookonce._install.selection import common_events, native_events
from hookonce._install.settings import Settings
from hookonce._install.survey import Survey, registry_of
from hookonce._install.sync import sync
from hookonce._launch import misfit
from hookonce._process.agent_shells import in_agents_shell
from hookonce._project import SetupError, project_of
from hookonce._state.overrides import current_overrides, pause_told

MISSING_MODULE = re.compile(r"No module named '?([\w.]+)|Cannot find (?:module|package) '([^']+)")
DOES_NOT_START = re.compile(r"\b(cannot start|exited with|was ended by|did not answer|printed more)")
RUN_IT = "Run `hookonce check` to see more."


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
    survey = Survey(map(Changes, scopes()))
    doctor = _Doctor(survey, may_probe)
    unread = [
        Finding("broken", f"{f'{agent.name}: ' if agent else ''}{error}", "Mend the file.")
        for agent, error in survey.errors
    ]
    hooks = [(hook, list(dict.fromkeys(doctor.findings(hook)))) for hook in survey.hooks]
    told = {finding for _, findings in hooks for finding in findings}
    drift = [finding for scope in scopes() for _, finding in doctor.drift(scope) if finding not in told]
    rules = [rule for file in survey.files.values() for rule in file.rules]
    dead = [Finding("broken", text, "Mend it, then run: hookonce test") for text in dead_rules(rules)]
    line = organisations_hooks()
    managed = [Finding("note", line, "Ask those who manage this machine.")] if line else []
    return Diagnosis(hooks, [*unread, *drift, *dead, *managed, *_pauses(), *_agents_left_out(survey.hooks)])


def _pauses() -> Iterator[Finding]:
    for pause in current_overrides("pause", project_of(".")).values():
        yield Finding("note", pause_told(pause), "To end that: hookonce resume")


class _Doctor:
    """Each thing is looked at, and each program started, once."""

    def __init__(self, survey: Survey, may_probe: bool) -> None:
        self._survey, self._may_probe = survey, may_probe
        self._settings = Settings(scopes()[0])
        self.drift = functools.cache(self._drift)
        self._reports = functools.cache(probe.hook_reports)
        self._first_error = functools.cache(lambda command, scope: probe.first_hook_error(list(command), scope))
        self._way_in = functools.cache(self._way_in_findings)
        self._misfit = functools.cache(misfit)

    def findings(self, hook: Installed) -> Iterator[Finding]:
        drift = [finding for agent, finding in self.drift(hook.scope) if agent in (None, hook.agent)]
        yield from drift
        if hook.hook is None:
            yield from self._first_findings(hook)
        else:
            yield from self._start_findings(
                hook, may_probe=self._may_probe and not any(each.kind == "broken" for each in drift)
            )
        registry = registry_of(hook.agent, Changes(hook.scope))
        yield from (Finding("broken", text, fix) for text, fix in (registry.problems() if registry else []))
        for file, key in self._settings.switches(hook):
            yield Finding("disabled", f"`{key}` in {file} turns it off.", "Change that setting.")
        # A team's file names agents that this person does not use.
        if hook.hook is None or hook.hook.agents is not None or found_at(hook.agent):
            yield from self._agent_findings(hook)
        yield from (Finding("twice", text, fix) for text, fix in doubles(hook, self._survey))

    def _drift(self, scope: Scope) -> list[tuple[Agent | None, Finding]]:
        fix = f"Run: hookonce sync{scope.flag}"
        if any(hook.hook is None for hook in self._survey.hooks if hook.scope == scope):
            return [(None, Finding("note", "Some hooks are not in hookonce.toml yet. They work as they are.", fix))]
        try:
            synced = sync(Changes(scope))
        except SetupError as error:
            is_told = any(str(error) == str(each) for _, each in self._survey.errors)
            return [] if is_told else [(None, Finding("broken", str(error), "Mend that."))]
        found = [(agent, Finding("broken", text, fix)) for agent, text in synced.drift]
        if synced.runtime and synced.runtime.is_later:
            found.append(
                (
                    None,
                    Finding(
                        "note", "The runtime is from a later hookonce, so it cannot be checked.", "Upgrade hookonce."
                    ),
                )
            )
        return found + [(None, Finding("note", text, fix)) for text, fix in hidden_files(synced, Changes(scope))]

    def _first_findings(self, hook: Installed) -> Iterator[Finding]:
        if not hook.settings:
            yield Finding("broken", f"The script of {hook.name} is missing or damaged.", "Install the hook again.")
        elif self._may_probe:
            yield from _judged(self._first_error(tuple(hook.settings["command"]), hook.scope), is_function=False)

    def _start_findings(self, hook: Installed, may_probe: bool) -> Iterator[Finding]:
        assert hook.hook is not None
        for unheard, text, fix in unheard_local_hooks(self._survey.files[hook.scope]):
            if unheard is hook.hook and hook.agent.bridge is None:
                yield Finding("broken", text, fix)
        if missing := missing_part(hook.hook):
            yield Finding("broken", f"{missing} is missing, or cannot be run.", "Put it back, or remove the hook.")
        if not may_probe:
            return
        yield from self._way_in(hook.agent.id, hook.scope)
        reports = self._reports(hook.scope)
        if isinstance(reports, str):
            yield Finding("broken", reports, RUN_IT)
        elif not missing:
            for report in (report for report in reports if report["name"] == hook.hook.name):
                yield from _judged(_error_in(report), is_function=hook.hook.call is not None)

    def _way_in_findings(self, agent_id: str, scope: Scope) -> list[Finding]:
        agent = AGENTS[agent_id]
        registry = registry_of(agent, Changes(scope))
        slots = registry.own_slots() if registry else []
        gates = [slot for slot in slots if "tool:before" in common_events(agent, slot.event)]
        slot = next(iter(gates or slots), None)
        if slot is None and agent.bridge is None:
            return []
        entry = agent.config.entry
        start = in_agents_shell(entry.shell, entry.windows_shells, slot.command) if slot else None
        if slot and start is None:
            # A team's file names agents that this person does not use.
            text = f"Its entry needs {' or '.join(agent.config.entry.windows_shells)}, which is not installed."
            return [Finding("broken" if found_at(agent) else "note", text, "Install that.")]
        fault = probe.entry_fault(agent, scope, start, is_gate=bool(gates) or slot is None)
        return [Finding("broken", fault, RUN_IT)] if fault else []

    def _agent_findings(self, hook: Installed) -> Iterator[Finding]:
        agent, scope = hook.agent, hook.scope
        for trust in self._settings.open_steps(hook):
            if trust.taken:
                yield Finding("untrusted", f"{agent.name} has no record that you trust it here.", trust.step)
            else:
                yield Finding("note", "It needs your trust, and hookonce cannot see whether it has it.", trust.step)
        if scope.is_project and agent.config.needs_git and not (scope.root / ".git").exists():
            yield Finding("disabled", "A project's hooks are loaded only in a git repository.", "Run `git init`.")
        if scope.is_project and (steps := carrying_steps(agent, scope)):
            if scope.agent_folder(agent) is None:
                yield Finding("untrusted", "It has no project hooks, so your own entry must run them.", steps)
            elif Path.cwd() != scope.root:
                yield Finding("note", "Started in this folder, it does not load the project's hooks.", steps)
        if agent.config.project_hides_user and not scope.is_project and (hiding := _hiding_file(agent)):
            fix = f"Run: hookonce sync --agent {agent.id}"
            yield Finding("disabled", f"Here it reads {hiding} in place of your own entries.", fix)
        for step in launch_step(agent):
            yield Finding("note", "The agent has no working hooks of its own.", step)
            if found_at(agent) and (why := self._misfit(agent.id)):
                yield Finding("broken", f"It cannot be launched: {why}", f"Install version {agent.tested_version}.")


def _hiding_file(agent: Agent) -> Path | None:
    """A project's file that has no entry of ours to run the user's hooks."""
    project = scopes()[0]
    registry = registry_of(agent, Changes(project)) if project.is_project else None
    return registry.main_file() if registry and not registry.may_have_ours() else None


def _error_in(report: dict[str, Any]) -> str | None:
    if report["error"] is None:
        return "it refuses it" if report["action"] in ("block", "halt") else None
    return str(report["error"]).replace(f"the hook {report['name']}", "it", 1)


def _judged(error: str | None, is_function: bool) -> Iterator[Finding]:
    """A function is only loaded. A program may fairly stumble over an event that it never gets."""
    if error is None:
        return
    if missing := MISSING_MODULE.search(error):
        yield Finding("broken", f"It cannot import {missing[1] or missing[2]}.", "Install that where the hook runs.")
    elif is_function or DOES_NOT_START.search(error):
        yield Finding("broken", f"On a harmless event {error}", RUN_IT)
    else:
        yield Finding("note", f"It starts, but on a harmless event {error}", RUN_IT)


def _agents_left_out(ours: list[Installed]) -> Iterator[Finding]:
    lacking = []
    for agent in filter(found_at, AGENTS.values()):
        own = {identity(hook) for hook in ours if hook.agent is agent}
        if any(identity(hook) not in own and native_events(agent, hook.common_events()) for hook in ours):
            lacking.append(agent)
    if lacking:
        text = f"On this machine, and without some of the hooks: {', '.join(agent.name for agent in lacking)}."
        yield Finding(
            "note", text, f"To add them: hookonce sync {' '.join(f'--agent {agent.id}' for agent in lacking)}"
        )
