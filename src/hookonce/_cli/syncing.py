"""What `init`, `add`, `import` and `sync` share: making the changes, and the report."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hookonce._cli import installing
from hookonce._cli.report import print_json, print_line
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.editor import Editor
from hookonce._install.managed import managed_outcomes
from hookonce._install.migration import move_first_hooks
from hookonce._install.places import Scope, shown
from hookonce._install.plan import Outcome, Report, moved_note, moves_trusted_entries
from hookonce._install.remarks import agent_outcomes, file_notes
from hookonce._install.rule_caveats import dead_rules, unhonoured_rules
from hookonce._install.survey import Survey, registries
from hookonce._install.sync import sync
from hookonce._project import SetupError

TITLES = {"updated": "Written for", "unchanged": "Already right for", "removed": "Removed from"}


def run_sync(
    scope: Scope,
    agents: Sequence[str],
    *,
    only_checks: bool,
    upgrades: bool,
    as_json: bool,
    first: Callable[[Changes], list[str] | None] = lambda changes: None,
    last: Callable[[Changes], None] = lambda changes: None,
    more_json: Mapping[str, object] = {},
) -> None:
    """`first` may write the file, and give notes. `last` may change the agents' files once ours are right."""
    drift: list[str] = []
    dead: list[str] = []
    about_rules: set[str] = set()

    def plan(changes: Changes) -> Report:
        before = Survey([Changes(scope)])
        first_notes = first(changes) or []
        drift.extend(f"{shown(path, scope)} is not up to date." for path in changes.changed() if scope.is_managed)
        moved = move_first_hooks(changes)
        if agents:
            Editor(changes).add_agents(agents)
        synced = sync(changes, upgrades)
        last(changes)
        if synced.file is None and not synced.drift:
            raise SetupError(f"There is no {scope.file}. Run: hookonce init{scope.flag}")
        drift.extend([f"{shown(scope.file, scope)} is missing."] if synced.file is None else [])
        drift.extend(dict.fromkeys(f"{hook.name} is not in {shown(scope.file, scope)} yet." for hook in moved))
        drift.extend(text for _, text in synced.drift)
        drift.extend(
            ["The runtime is from a later hookonce, so this one cannot vouch for it."]
            if synced.runtime and synced.runtime.is_later
            else []
        )
        # An entry in a file that its agent does not load is as good as none.
        own = registries([AGENTS[agent] for agent in synced.file.agents] if synced.file else [], changes)
        drift.extend(f"{text} {fix}" for registry in own for text, fix in registry.problems())
        outcomes = list((managed_outcomes if scope.is_managed else agent_outcomes)(synced, changes))
        for outcome in (each for each in outcomes if moves_trusted_entries(each.agent, before, changes)):
            outcome.steps.append("Your own entries have moved up, so they need approving again.")
        rules = synced.file.rules if synced.file else []
        dead.extend(dead_rules(rules))
        about_rules.update(text for outcome in outcomes for text in unhonoured_rules(outcome.agent, rules))
        moved_notes = [] if only_checks else moved_note(moved)
        return Report(outcomes, [*first_notes, *moved_notes, *file_notes(synced, changes), *dead])

    report, changes = installing.carry_out(scope, plan, dry_run=only_checks)
    if as_json:
        whole: dict[str, Any] = installing.json_report(None, report.outcomes, changes, only_checks)
        print_json({**whole, "drift": drift, "notes": report.notes, **more_json})
    elif only_checks:
        _print_drift(scope, drift, dead, report)
    else:
        _print_report(report, changes, about_rules)
    sys.exit(1 if only_checks and (drift or dead) else 0)


def _print_drift(scope: Scope, drift: list[str], dead: list[str], report: Report) -> None:
    for line in [*drift, *report.notes]:
        print_line(line, "red" if line in drift + dead else "yellow")
    if drift:
        print_line(f"Run: hookonce sync{scope.flag}", "bold")
    elif not dead:
        print_line(f"Everything agrees with {shown(scope.file, scope)}.", "green")


def _print_report(report: Report, changes: Changes, about_rules: set[str]) -> None:
    for status, title in TITLES.items():
        if names := [each.agent.name for each in report.outcomes if each.status == status]:
            print_line(f"{title} {', '.join(names)}.", "dim" if status == "unchanged" else "green")
    changed = changes.changed()
    for verb, is_gone in (("Wrote", False), ("Deleted", True)):
        if paths := [shown(path, changes.scope) for path, (_, after) in changed.items() if (after is None) == is_gone]:
            print_line(f"{verb} {', '.join(paths)}")
    for note in report.notes:
        print_line(note, "yellow")
    # A teammate's `sync` changes nothing, and need not say all again. But a new rule may change no entry either.
    _print_grouped(
        "Good to know", report.outcomes, lambda each: [x for x in each.notes if changed or x in about_rules], ""
    )
    _print_grouped("To do", report.outcomes, lambda outcome: outcome.steps, "bold")
    if changed and changes.scope.is_project and changes.read(changes.scope.file) is not None:
        print_line("\nCommit these files, and every teammate has the hooks.")
    if changed and changes.scope.is_managed:
        print_line("\nPut these files at the same paths on each machine. Everyone must read them, and only root write.")


def _print_grouped(title: str, outcomes: list[Outcome], texts_of: Callable[[Outcome], list[str]], style: str) -> None:
    groups: dict[str, list[str]] = {}
    for outcome in outcomes:
        for text in dict.fromkeys(texts_of(outcome)):
            groups.setdefault(text, []).append(outcome.agent.name)
    if groups:
        print_line(f"\n{title}:", style)
    for text, names in groups.items():
        print_line(f"  {', '.join(names)}: {text}")
