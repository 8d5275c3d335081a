"""Timing whole hook processes against an empty program, interleaved in one run."""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from typing import Any

from conformance.corpus import Payload

WARM_UP_ROUNDS = 2
REASONS = (b"Refused by policy.", b"--force", b"force push")
Figures = dict[str, Any]


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    refuses: tuple[str, ...] = ("small", "write", "output")
    """The loads that it must refuse. Otherwise its time would mean nothing."""
    loads: tuple[str, ...] = ("small", "write", "output")
    env: dict[str, str] = field(default_factory=dict)
    """What it needs beside the payload's. Such a program's peak memory is measured too."""


def environment_of(call: Payload) -> dict[str, str]:
    return {**call.env, "PATH": os.defpath, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}


def compare(programs: list[Program], load: str, call: Payload, rounds: int) -> list[Figures]:
    """The first program is the empty one."""
    stdin, env = call.stdin, environment_of(call)
    times: dict[str, list[float]] = {program.name: [] for program in programs}
    order = random.Random(0)
    for _ in range(WARM_UP_ROUNDS + rounds):
        for program in order.sample(programs, len(programs)):
            start = time.perf_counter()
            done = subprocess.run(program.command, input=stdin, env=env | program.env, capture_output=True, check=True)
            times[program.name].append((time.perf_counter() - start) * 1000)
            has_refused = any(reason in done.stdout for reason in REASONS)
            if has_refused != (load in program.refuses) or b"hookonce: " in done.stderr:
                raise SystemExit(f"{program.name} answered wrongly on {load}: {done.stdout!r} {done.stderr!r}")
    empty = times[programs[0].name][WARM_UP_ROUNDS:]
    return [{"program": name, **_summary(own[WARM_UP_ROUNDS:], empty)} for name, own in times.items()]


def _summary(own: list[float], empty: list[float]) -> Figures:
    low, ratio, high = statistics.quantiles([mine / base for mine, base in zip(own, empty)])
    extra = statistics.median(mine - base for mine, base in zip(own, empty))
    figures = {"ms": statistics.median(own), "extra_ms": extra, "ratio": ratio, "low": low, "high": high}
    return {name: round(value, 2) for name, value in figures.items()}
