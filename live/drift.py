"""Run the agents' latest versions. Report how their payloads changed, and fail if an answer lost its effect."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from live.agent import Agent
from live.agents import all_agents
from live.capture import capture, shape_changes, shapes
from live.runner import Runner


def has_drifted(agent: Agent, scratch: Path) -> bool:
    pinned, latest = Runner(agent, scratch), Runner(agent, scratch, is_latest=True)
    print(f"\n## {agent.dialect}: pinned {pinned.installed.version}, latest {latest.installed.version}\n", flush=True)
    if pinned.installed.version != latest.installed.version:
        changes = shape_changes(shapes(capture(pinned).values()), shapes(capture(latest).values()))
        print("".join(f"- {line}\n" for line in changes or ["The payloads have the same keys."]))
    suite = [sys.executable, "-m", "pytest", "live", "--latest", "--agent", agent.dialect, "-q", "--tb=no"]
    done = subprocess.run(suite, capture_output=True, text=True)
    summary = [line for line in done.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))]
    print("".join(f"- {line}\n" for line in summary + (done.stdout + done.stderr).splitlines()[-1:]), flush=True)
    return done.returncode != 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py drift", description=__doc__)
    parser.add_argument("--agent", action="append", choices=list(all_agents()), help="run only this agent")
    drifted = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().agent or all_agents():
            try:
                if has_drifted(all_agents()[name], Path(scratch)):
                    drifted.append(name)
            except Exception as error:  # one agent that no longer starts must not hide the others
                print(f"- {name} could not be run: {error}")
                drifted.append(name)
    sys.exit(f"Drifted: {', '.join(drifted)}" if drifted else 0)


if __name__ == "__main__":
    main()
