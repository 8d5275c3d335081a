"""The whole entry with `init`'s file, and the commands that read the log, at a usual size and at ten times that."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import loads
from benchmarks.entries import INITS_FILE, SMALL, entry_of, project_with, rules
from benchmarks.timing import Figures, Program, compare, environment_of
from conformance.corpus import Payload
from sdks.tests.memory import peak_memory

ENTRY_ROUNDS, COMMAND_ROUNDS = 40, 5
USUAL_RULES, USUAL_LINES = 50, 1000
Case = tuple[str, Program, Payload]


def tenfold(empty: Program, folder: Path) -> Iterator[Figures]:
    for times in (1, 10):
        for load, program, call in _cases(Path(empty.command[0]), folder / f"times-{times}", times):
            rounds = COMMAND_ROUNDS if program.command[0] == sys.executable else ENTRY_ROUNDS
            timed = compare([empty, program], load, call, rounds)[1]
            peak = peak_memory(program.command, call.stdin, environment_of(call) | program.env)
            yield {**timed, "load": "tenfold", "times": times, "mb": round(peak / loads.MEGABYTE, 1)}


def _cases(python: Path, folder: Path, times: int) -> Iterator[Case]:
    def entry(name: str, env: dict[str, str], event: str = "PreToolUse") -> Program:
        return Program(name, entry_of(env, event), SMALL, env=env)

    env = project_with(INITS_FILE, python, folder / "plain")
    yield "passing", entry("A line of two commands", env), loads.passing(times)
    yield "write", entry("A write of 10 KB", env), loads.write(10_000 * times, "")
    yield "output", entry("An output of 100 KB", env, "PostToolUse"), loads.tool_output(100_000 * times, "")
    ruled = project_with(INITS_FILE + rules(USUAL_RULES * times), python, folder / "ruled")
    yield "passing", entry(f"{USUAL_RULES} rules", ruled), loads.passing()
    refusing, call = entry(f"A refusal, with {USUAL_LINES:,} lines in the log", env), loads.small()
    subprocess.run(refusing.command, input=call.stdin, env=environment_of(call) | env, capture_output=True, check=True)
    (log,) = Path(env["HOME"]).rglob("*.jsonl")
    log.write_bytes(log.read_bytes() * USUAL_LINES * times)
    yield "small", refusing, call
    for name, prints_a_reason in (("log", SMALL), ("report", ())):
        command = [sys.executable, "-m", "hookonce", name]
        yield "small", Program(f"`hookonce {name}`, with those lines", command, prints_a_reason, env=env), call
