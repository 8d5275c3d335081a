"""The tests under Wine. With no task it runs all but `core`.

python3 dev.py windows test [ARGS]   the quick tests, under Windows's Python; ARGS go to pytest
python3 dev.py windows node [ARGS]   the TypeScript SDK's process tests, on Windows's Node
python3 dev.py windows live [ARGS]   the agents' Windows builds
python3 dev.py windows core          the part of each that CI runs

`--python VERSION`, before the task, runs pytest under another Python than the oldest.
"""

from __future__ import annotations

import argparse
import subprocess
import sys

from live.wine.sandbox import OLDEST_PYTHON
from live.wine.suites import run_pytest

NODE_TESTS = [f"sdks/tests/test_{name}.py" for name in ("processes", "deadline", "trace", "typescript")]


def run(task: str, arguments: list[str], python: str) -> int:
    if task == "live":
        return subprocess.call([sys.executable, "-m", "pytest", "live/wine", "-n", "auto", *arguments])
    return run_pytest([*NODE_TESTS, *arguments] if task == "node" else arguments, python)


def main() -> None:
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("--python", default=OLDEST_PYTHON, help=argparse.SUPPRESS)
    parser.add_argument("task", nargs="?", choices=["test", "node", "live", "core"], help=argparse.SUPPRESS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    given = parser.parse_args()
    tasks = ["test", "node", "live"] if given.task in (None, "core") else [given.task]
    arguments = ["-q", "-m", "core", *given.arguments] if given.task == "core" else given.arguments
    sys.exit(max(abs(run(task, arguments, given.python)) for task in tasks))


if __name__ == "__main__":
    main()
