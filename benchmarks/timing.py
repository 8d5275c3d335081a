"""Timing whole hook processes against an empty program, interleaved in one run."""

from __future__ import annotations

import argparse
import os
import random
import statistics
import subprocess
import time

from conformance.corpus import payload

WARM_UP_ROUNDS = 5


def rounds_wanted(program: str, description: str | None) -> int:
    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("--rounds", type=int, default=300)
    return int(parser.parse_args().rounds)


def compare(programs: dict[str, list[str]], rounds: int) -> None:
    """The first program is the empty one. Each of the others must block a force push."""
    call = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "git push --force"}})
    stdin, env = call.stdin, {**call.env, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    times: dict[str, list[float]] = {name: [] for name in programs}
    empty = next(iter(programs))
    order = random.Random(0)
    for _ in range(WARM_UP_ROUNDS + rounds):
        for name in order.sample(list(programs), len(programs)):
            start = time.perf_counter()
            done = subprocess.run(programs[name], input=stdin, env=env, capture_output=True, check=True)
            times[name].append((time.perf_counter() - start) * 1000)
            if name != empty and b"--force" not in done.stdout:
                raise SystemExit(f"{name} did not block, so its time means nothing: {done.stdout!r}")
    for name, each in times.items():
        pairs = list(zip(each, times[empty]))[WARM_UP_ROUNDS:]
        low, ratio, high = statistics.quantiles([own / base for own, base in pairs])
        extra = statistics.median(own - base for own, base in pairs)
        spread = f"{extra:+7.1f} ms {ratio:6.2f} times (quartiles {low:.2f} to {high:.2f})" * (name != empty)
        print(f"{name:28}{statistics.median(own for own, _ in pairs):7.1f} ms {spread}", flush=True)
