"""Aider's bridge runs inside Aider, so in the Python that the `aider` program would start."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from hookonce._bridges.starter import Dispatcher
from hookonce._launch.process import LaunchError, Start, bridge_command
from hookonce._process.child import run_child
from hookonce._process.lookup import which

UNGUARDED = "No hook sees /run, /test, /git, or the lint and test commands."
PYTHON_NAME = re.compile(r"(python|pypy)[\d.]*t?(\.exe)?", re.IGNORECASE)
# What pip and uv write where the path has a space or is too long for a `#!` line.
THROUGH_SH = re.compile(r"""#!/bin/sh\n'''exec' (.+) "\$0" "\$@"\n""")
# A Windows .exe has the line after its own code.
IN_EXE = re.compile(r'#!"?([A-Za-z]:\\[^"\r\n]+\.exe)"?( -E)?\r?\n')
MOST_PROGRAM_BYTES = 2**20
CHECK_SECONDS = 120


def check_fit(program: str) -> None:
    command = prepare(program, None, []).command
    try:
        done = run_child(command, b"", os.environ, CHECK_SECONDS, is_apart=True)
    except OSError as error:
        raise LaunchError(f"Aider's Python, {command[0]}, does not run: {error.strerror}.") from None
    if done.code != 0:
        raise LaunchError(f"Aider {done.fault}." if done.fault else done.stderr.strip().rpartition("\n")[2])


def prepare(program: str, dispatcher: Dispatcher | None, arguments: list[str]) -> Start:
    return Start(
        [*bridge_command(interpreter_of(program), "aider_launcher", dispatcher=dispatcher, program=program), *arguments]
    )


def interpreter_of(program: str) -> list[str]:
    """With its options. pipx and uv put a link on PATH, to a script in an environment of Aider's own."""
    script = Path(os.path.realpath(program))
    try:
        with script.open("rb") as file:
            named = named_interpreter(file.read(MOST_PROGRAM_BYTES).decode(errors="surrogateescape"))
    except OSError as error:
        raise LaunchError(f"Cannot read {script}: {error.strerror}.") from None
    # A relocatable environment and a folder of shims name no Python, and have one beside the script.
    for words in [named] if named else [[str(script.with_name(name))] for name in ("python", "python.exe")]:
        if python := which(words[0]):
            return [python, *words[1:]]
    if named:
        raise LaunchError(f"{script} starts {named[0]}, which is gone. Install Aider again.")
    raise LaunchError(f"Cannot tell which Python {script} starts. Put the `aider` that pip installed first on PATH.")


def named_interpreter(script: str) -> list[str]:
    if found := THROUGH_SH.match(script):
        try:
            words = [] if found[1].startswith('"$(') else shlex.split(found[1])
        except ValueError:
            words = []
    elif script.startswith("#!"):
        words = script[2:].partition("\n")[0].split()
        if words and os.path.basename(words[0]) == "env":
            words = words[2:] if words[1:2] == ["-S"] else words[1:]
    else:
        found = IN_EXE.search(script)
        words = [found[1], *(found[2] or "").split()] if found else []
    is_python = bool(words) and "\0" not in "".join(words) and PYTHON_NAME.fullmatch(re.split(r"[\\/]", words[0])[-1])
    return words if is_python else []
