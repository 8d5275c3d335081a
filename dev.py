"""The project's tasks. Each sets up what it needs. The first six need only Python 3.9 or later; the rest, micromamba.

python3 dev.py demo [ARGS]   show what each agent does with examples/hookonce.toml; ARGS go to `hookonce check`
python3 dev.py test [ARGS]   run the quick tests; ARGS go to pytest, and `tests` adds the slow ones
python3 dev.py lint          check the generated files, the style, the types and the layers
python3 dev.py docs [ARGS]   build the manual into site/, check its links, and run its examples; ARGS go to pytest
python3 dev.py generate      rebuild the generated files
python3 dev.py bench [ARGS]  time each SDK against an empty program and its peers; --language python needs only Python
python3 dev.py live [ARGS]   run the real agents (Linux); --agent ID, -k CASE and -m core narrow it
python3 dev.py windows       run the tests and five agents under Wine (Debian or Ubuntu); --help lists its parts
python3 dev.py wasm          rebuild hookonce.wasm and its Go translation
python3 dev.py sdks [ARGS]   build, lint and test the other languages' SDKs; ARGS go to pytest
python3 dev.py fuzz NAME [S] fuzz one parser for S seconds (Linux or macOS)
python3 dev.py record        add what the real agents newly send to the conformance corpus
python3 dev.py drift         run the agents' latest versions, and report what changed
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
GENERATORS = [["codegen"], ["codegen.packs"], ["codegen.runtime"], ["codegen.reference"]]
FRESHNESS = [[*generator, "--check"] for generator in GENERATORS]
TYPES = [["mypy"], ["mypy", "--platform", "win32", "--cache-dir", ".mypy_cache/windows", "src"]]
WORKERS = str((os.cpu_count() or 1) + 1)  # one is usually waiting for a hook
# For each task, the extras that it needs and the modules that it runs. The last one gets the arguments.
TASKS = {
    "demo": ("", [["hookonce", "check"]]),
    "test": ("test", [["pytest", "-n", WORKERS, "--dist", "worksteal"]]),
    "lint": (
        "test,sdks,docs,lint",
        [*FRESHNESS, ["ruff", "check"], ["ruff", "format", "--check"], *TYPES, ["codegen.imports"]],
    ),
    "docs": ("test,docs", [["mkdocs", "build", "--strict"], ["pytest", "manual", "-n", "auto"]]),
    "generate": ("test", GENERATORS),
    "bench": ("test", [["benchmarks"]]),
    "live": ("test", [["pytest", "live", "--ignore", "live/wine", "-n", "auto", "--dist", "loadgroup"]]),
    "windows": ("test", [["live.wine"]]),
    "wasm": ("test", [*GENERATORS, ["codegen.binaries"]]),
    "sdks": ("test,sdks", [["pytest", "sdks/tests"]]),
    "fuzz": ("test,fuzz", [["fuzz"]]),
    "record": ("test", [["live.record"]]),
    "drift": ("test", [["live.drift"]]),
}
DEMO = ["--shell", "git push --force", "--", "examples/hookonce.toml"]


def call(*command: str | Path) -> None:
    # Without bytecode, each of the tests' many processes would compile hookonce again.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    code = subprocess.call([str(word) for word in command], cwd=ROOT, env=env)
    if code != 0:
        sys.exit(code)


def environment(extras: str) -> Path:
    """The Python of a virtual environment that has the project and these extras."""
    folder = ROOT / f".venv-{sys.version_info[0]}.{sys.version_info[1]}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"installed-{extras}.toml"
    project = (ROOT / "pyproject.toml").read_bytes()
    if not python.exists() or not stamp.exists() or stamp.read_bytes() != project:
        print(f"Setting up {folder.name}", flush=True)
        call(sys.executable, "-m", "venv", folder)
        # The pip that came with Python 3.9 cannot install a pyproject.toml as editable.
        call(python, "-m", "pip", "install", "--quiet", "pip>=21.3")
        call(python, "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]" if extras else ".")
        stamp.write_bytes(project)
    return python


def main(task: str, arguments: list[str]) -> None:
    if task == "demo":
        arguments = arguments or DEMO
    if task == "test" and all(word.startswith("-") for word in arguments):
        arguments = ["-m", "not slow", *arguments]
    if task in TASKS:
        extras, steps = TASKS[task]
        python = environment(extras)
        for step in steps:
            call(python, "-m", *step, *(arguments if step is steps[-1] else []))
    else:
        print(__doc__)
        sys.exit(0 if task in ("-h", "--help") else 2)


if __name__ == "__main__":
    main("".join(sys.argv[1:2]), sys.argv[2:])
