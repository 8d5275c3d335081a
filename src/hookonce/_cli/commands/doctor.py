from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import click
from rich.text import Text

from hookonce._cli.report import json_option, plain, print_json, print_line, print_table
from hookonce._doctor.diagnosis import Diagnosis, Finding, diagnose
from hookonce._doctor.probe import version_of
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.installed import Installed
from hookonce._install.places import found_at, shown

LIVE_SECONDS = 120


@click.command()
@click.option(
    "--no-probe", is_flag=True, help="Start nothing of the project's, as in a project that you do not trust yet."
)
@click.option("--live", is_flag=True, help="Start your agents against a scripted model, and see that a block holds.")
@click.option(
    "--agent", "named", multiple=True, metavar="ID", type=click.Choice(list(AGENTS)), help="With --live: only this one."
)
@click.option(
    "--timeout",
    type=click.IntRange(1),
    metavar="SECONDS",
    help=f"With --live: for each agent. Default: {LIVE_SECONDS}.",
)
@json_option
def command(no_probe: bool, live: bool, named: tuple[str, ...], timeout: int | None, as_json: bool) -> None:
    """Find out why a hook does not fire.

    It looks for hooks that are broken, not trusted, switched off or registered twice. It starts each entry as its agent
    would, to see that a refusal gets through. It also loads each function, and starts each program on a harmless event.
    The exit code is 1 if something needs fixing.

    \b
    Examples:
      hookonce doctor
      hookonce doctor --no-probe --json
      hookonce doctor --live
    """
    if live and no_probe:
        raise click.UsageError("--live starts the project's entries, so it does not go with --no-probe.")
    if (named or timeout) and not live:
        raise click.UsageError("--agent and --timeout are for --live.")
    if live:
        from hookonce._cli.live_report import report_live  # with the scripted model

        chosen = [agent for agent in AGENTS.values() if (agent.id in named if named else found_at(agent))]
        sys.exit(report_live(chosen, timeout or LIVE_SECONDS, as_json))
    with ThreadPoolExecutor(4) as pool:
        asked = pool.map(_described, filter(found_at, AGENTS.values()))
        diagnosis = diagnose(not no_probe)
        agents = list(asked)
    if as_json:
        print_json(_report(agents, diagnosis))
    else:
        _print_agents(agents, diagnosis)
        _print_diagnosis(diagnosis)
    sys.exit(0 if diagnosis.is_healthy else 1)


def _described(agent: Agent) -> dict[str, Any]:
    tested = agent.tested_version if agent.evidence == "run" else None
    return {"agent": agent.id, "found": found_at(agent), "version": version_of(agent), "tested": tested}


def _report(agents: list[dict[str, Any]], diagnosis: Diagnosis) -> dict[str, Any]:
    hooks = [
        {
            **{"name": hook.name, "agent": hook.agent.id, "scope": hook.scope.name, "file": str(hook.file)},
            "findings": [finding._asdict() for finding in findings],
        }
        for hook, findings in diagnosis.hooks
    ]
    general = [finding._asdict() for finding in diagnosis.general]
    return {"healthy": diagnosis.is_healthy, "agents": agents, "hooks": hooks, "findings": general}


def _print_agents(agents: list[dict[str, Any]], diagnosis: Diagnosis) -> None:
    found = {each["agent"]: each for each in agents}
    nothing = "unknown" if any(finding.kind == "broken" for finding in diagnosis.general) else "no hooks"
    rows = []
    for agent in AGENTS.values():
        own = [findings for hook, findings in diagnosis.hooks if hook.agent is agent]
        if own or agent.id in found:
            version = found[agent.id]["version"] or "?" if agent.id in found else "not found"
            tested = agent.tested_version if agent.evidence == "run" else "never run"
            rows.append([agent.name, version, str(tested), _state(own) if own else plain(nothing)])
    if rows:
        print_table(["Agent", "Version", "Tested", "Hooks"], rows)
    if others := [
        AGENTS[each["agent"]].name
        for each in agents
        if each["version"] and each["tested"] not in (None, each["version"])
    ]:
        print_line(f"Not the tested version: {', '.join(others)}. To see that a block holds: hookonce doctor --live")


def _state(findings: list[list[Finding]]) -> Text:
    faults = dict.fromkeys(finding.kind for each in findings for finding in each if finding.kind != "note")
    return plain(", ".join(faults) or "ok", "red" if faults else "green")


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    """Each finding once, after the agents or the hooks that it is about."""
    everything = [hook for hook, _ in diagnosis.hooks]
    for scope in dict.fromkeys(hook.scope for hook in everything):
        names = dict.fromkeys(_name(hook) for hook in everything if hook.scope == scope)
        print_line(f"{shown(scope.file, scope)}: {', '.join(names)}")
    if not everything and diagnosis.is_healthy:
        print_line("There are no hooks. Try: hookonce init")
    groups: dict[Finding, list[Installed]] = {finding: [] for finding in diagnosis.general}
    for hook, findings in diagnosis.hooks:
        for finding in findings:
            groups.setdefault(finding, []).append(hook)
    for finding, hooks in sorted(groups.items(), key=lambda group: group[0].kind == "note"):
        said = finding.fix if finding.kind == "untrusted" else f"{finding.text} {finding.fix}"
        print_line(f"{_subject(hooks, everything)}{said}", "dim" if finding.kind == "note" else "red")


def _subject(hooks: list[Installed], everything: list[Installed]) -> str:
    agents, names = dict.fromkeys(hook.agent.name for hook in hooks), dict.fromkeys(map(_name, hooks))
    in_scope = [hook for hook in everything if hooks and hook.scope == hooks[0].scope]
    if len(agents) > 1 and all(hook in hooks for hook in in_scope) and len(names) > 1:
        return ""
    is_about_hooks = len(agents) > 1 and all(hook in hooks for hook in in_scope if _name(hook) in names)
    is_about_agents = all(hook in hooks for hook in in_scope if hook.agent.name in agents)
    told = (
        ", ".join(names)
        if is_about_hooks
        else ", ".join(agents)
        if is_about_agents
        else f"{', '.join(names)} under {', '.join(agents)}"
    )
    return f"{told}: " if hooks else ""


def _name(hook: Installed) -> str:
    return hook.hook.name if hook.hook else hook.name
