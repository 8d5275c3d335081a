from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import click

from hookonce._cli.report import json_option, print_json, print_line, print_table
from hookonce._doctor.diagnosis import Diagnosis, Finding, diagnose
from hookonce._doctor.probe import version_of
from hookonce._generated.catalog import AGENTS, Agent
from hookonce._install.places import found_at, shown


@click.command()
@click.option("--no-probe", is_flag=True, help="Start no hook, as in a project that you do not trust yet.")
@json_option
def command(no_probe: bool, as_json: bool) -> None:
    """Find out why a hook does not fire.

    Shows the agents on this machine against the tested versions, and for each installed hook whether it starts,
    is untrusted or disabled, or would fire twice. Each hook is started once, on an event of kind `unknown`.
    Exits with 1 if something needs fixing.

    \b
    Examples:
      hookonce doctor
      hookonce doctor --no-probe --json
    """
    with ThreadPoolExecutor(4) as pool:
        asked = pool.map(_described, filter(found_at, AGENTS.values()))
        diagnosis = diagnose(not no_probe)
        agents = list(asked)
    if as_json:
        print_json(_report(agents, diagnosis))
    else:
        _print_agents(agents)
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


def _print_agents(agents: list[dict[str, Any]]) -> None:
    if not agents:
        return print_line("No agent was found on this machine.")
    rows = [
        [AGENTS[each["agent"]].name, each["version"] or "?", each["tested"] or "never run", each["found"]]
        for each in agents
    ]
    print_table(["Agent", "Version", "Tested", "Found at"], rows)
    if others := [
        row[0] for row, each in zip(rows, agents) if each["version"] and each["tested"] not in (None, each["version"])
    ]:
        print_line(f"Not the tested version: {', '.join(others)}. See that your hook blocks a harmless command there.")


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    print_line()
    if not diagnosis.hooks:
        print_line("No hooks are installed. Try: hookonce install guard")
    for hook, findings in diagnosis.hooks:
        faults = dict.fromkeys(finding.kind for finding in findings if finding.kind != "note")
        where = f"{hook.name}, {hook.agent.name} ({shown(hook.file, hook.scope)})"
        print_line(f"{where}: {', '.join(faults) or 'ok'}", "red" if faults else "green")
        _print_findings(findings, "  ")
    _print_findings(diagnosis.general, "")


def _print_findings(findings: list[Finding], indent: str) -> None:
    for finding in findings:
        print_line(f"{indent}{finding.text}")
        print_line(f"{indent}  Fix: {finding.fix}", "dim" if finding.kind == "note" else "bold")
