"""From the words that a person typed to an argv that starts their hook."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookonce._bundle import is_bundle
from hookonce._dispatch.commands import INTERPRETERS, is_python, shebang_of
from hookonce._process.child import run_child
from hookonce._process.lookup import which

PROGRAMS_FOLDER = "Scripts" if os.name == "nt" else "bin"
PROBE_SECONDS = 30


def runnable(words: Sequence[str]) -> list[str]:
    """The argv that starts COMMAND on this machine from the current folder. A script gets its interpreter."""
    program, *arguments = words
    if program == "hookonce":
        return [*hookonce_program(), *arguments]
    script = Path(program)
    if not os.path.isfile(script):
        is_script = script.suffix == ".py" and not which(program)
        return [python_with_hookonce(), *words] if is_script else list(words)
    if script.name == program and not script.suffix and which(program):
        return list(words)
    shebang = shebang_of(program)
    if script.suffix == ".py" and (not shebang or is_python(shebang[-1])):
        needs_nothing = os.access(script, os.R_OK) and is_bundle(script)
        return [_bare_python() if needs_nothing else python_with_hookonce(), *words]
    if os.access(script, os.X_OK) and (shebang or script.suffix not in INTERPRETERS):
        return [program if script.name != program else f"./{program}", *arguments]
    return [*(shebang or INTERPRETERS.get(script.suffix, [])), *words]


def python_with_hookonce() -> str:
    """The one that a teammate is most likely to have too: the project's, then the machine's, then our own."""
    for python in _other_pythons():
        if _imports_hookonce(which(python) or python):
            return python
    return sys.executable


def isolated_python() -> list[str]:
    """With `-m` or `-c`, Python would first import a `hookonce` folder that a project or the agent put there."""
    python = python_with_hookonce()
    flags = next(([flag] for flag in ("-I", "-P") if _imports_hookonce(which(python) or python, flag)), [])
    return [python, *flags]


def hookonce_program() -> list[str]:
    found = which("hookonce")
    if found is None:
        return [*isolated_python(), "-m", "hookonce"]
    return [os.path.abspath(found)] if is_in_environment(found) else ["hookonce"]


def is_in_environment(program: str) -> bool:
    """A virtual environment is on PATH only while it is active, so an agent may not find its programs by name."""
    prefix = Path(program).parent.parent
    return (prefix / "pyvenv.cfg").is_file() or (prefix / "conda-meta").is_dir()


def _bare_python() -> str:
    return next((name for name in ("python3", "python") if which(name)), sys.executable)


def _other_pythons() -> Iterator[str]:
    for folder in [Path.cwd(), *Path.cwd().parents]:
        for name in (".venv", "venv"):
            if found := which("python", str(folder / name / PROGRAMS_FOLDER)):
                yield found
        if (folder / ".git").exists():
            break
    for name in ("python3", "python"):
        if found := which(name):
            yield os.path.abspath(found) if is_in_environment(found) else name


@functools.cache
def _imports_hookonce(python: str, *flags: str) -> bool:
    # -E and the cut of sys.path: an agent has neither this shell's PYTHONPATH nor this folder.
    probe = [
        python,
        "-E",
        *flags,
        "-c",
        "import sys; sys.path = list(filter(None, sys.path)); from hookonce import read",
    ]
    try:
        return run_child(probe, b"", os.environ, PROBE_SECONDS).code == 0
    except OSError:
        return False
