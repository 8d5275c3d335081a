"""`doctor --live`: trying each agent in turn, and saying how it went."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console

from hookonce._cli.report import print_json, print_line
from hookonce._generated.catalog import Agent
from hookonce._live.proof import FAILS, HOLDS, UNTRIED, Proof, prove

BEFORE = (
    "Each agent is started against a scripted model on this machine, in a throwaway home and project, with no login"
    " and none of your hooks. Its telemetry and updates are turned off, but it may still contact its maker."
)
AFTER = "Your own trust step and settings are not part of this proof. `hookonce doctor` checks those."
STYLES = {HOLDS: "green", FAILS: "red", UNTRIED: "yellow"}
ENTRIES = {"project": "this project's entry", "user": "your own entry", "new": "a new entry"}


def report_live(agents: Sequence[Agent], seconds: float, as_json: bool) -> int:
    """The exit code."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    console.print(BEFORE if agents else "No agent was found on this machine.")
    proofs = {}
    for number, agent in enumerate(agents, 1):
        with console.status(f"Trying {agent.name} ({number} of {len(agents)})"):
            proofs[agent.id] = proof = prove(agent, seconds)
        if not as_json:
            print_line(_told(agent, proof), STYLES[proof.result])
    if as_json:
        print_json({"live": [{"agent": agent, **proof._asdict()} for agent, proof in proofs.items()]})
    if agents:
        console.print(AFTER)
    results = {proof.result for proof in proofs.values()}
    return 0 if HOLDS in results and FAILS not in results else 1


def _told(agent: Agent, proof: Proof) -> str:
    entries = f", with {ENTRIES[proof.entries]}" if proof.entries and proof.result != UNTRIED else ""
    hint = " `hookonce doctor` may know why." * (proof.result == FAILS)
    return f"{agent.name}: {proof.result}{entries}. {proof.why or ''}{hint}".rstrip()
