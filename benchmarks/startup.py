"""Time whole hook processes against an empty interpreter, interleaved in one run."""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EMPTY = "python -c pass"
PROGRAMS = {
    EMPTY: ["-c", "pass"],
    "examples/block.py": [str(ROOT / "examples" / "block.py")],
    "the same, with a file open": [str(ROOT / "benchmarks" / "with_teardown.py")],
    "benchmarks/handwritten.py": [str(ROOT / "benchmarks" / "handwritten.py")],
}
WARM_UP_ROUNDS = 5


def clean_python(folder: Path) -> Path:
    """Has hookonce's wheel and nothing else. A `.pth` file of pip's would slow the baseline, and flatter us."""
    venv.create(folder, symlinks=os.name != "nt")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    packages = subprocess.check_output([python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"])
    install = [
        "pip",
        "install",
        "--quiet",
        "--no-build-isolation",
        "--target",
        os.fsdecode(packages.strip()),
        str(ROOT),
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return python


def time_once(command: list[str], payload: bytes, env: dict[str, str]) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(command, input=payload, env=env, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def measure(python: Path, rounds: int) -> dict[str, list[float]]:
    capture = json.loads((ROOT / "conformance/payloads/claude-code/PreToolUse-Bash.json").read_bytes())
    payload = json.dumps({**capture["stdin"], "tool_input": {"command": "git push --force"}}).encode()
    env = {**capture["env"], "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    times: dict[str, list[float]] = {name: [] for name in PROGRAMS}
    order = random.Random(0)
    for _ in range(WARM_UP_ROUNDS + rounds):
        for name in order.sample(list(PROGRAMS), len(PROGRAMS)):
            seconds, stdout = time_once([str(python), *PROGRAMS[name]], payload, env)
            if name != EMPTY and b"--force-with-lease" not in stdout:
                raise SystemExit(f"{name} did not block, so its time means nothing: {stdout!r}")
            times[name].append(seconds)
    return {name: each[WARM_UP_ROUNDS:] for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=300)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        times = measure(clean_python(Path(folder)), rounds)
    print(f"{'program':28}{'median':>10}{'ratio':>8}   quartiles of the ratio, over {rounds} rounds")
    for name, each in times.items():
        low, middle, high = statistics.quantiles([mine / empty for mine, empty in zip(each, times[EMPTY])])
        print(f"{name:28}{statistics.median(each) * 1000:7.1f} ms{middle:8.2f}   {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main()
