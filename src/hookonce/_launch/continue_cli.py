"""cn runs each command as `$SHELL -l -c COMMAND`. Its bridge is that shell."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shlex
import stat
import sys
import tempfile
import uuid
from pathlib import Path

from hookonce._bridges.continue_shell import SESSION_VARIABLE, USUAL_SHELL
from hookonce._bridges.starter import Dispatcher
from hookonce._launch.process import LaunchError, Start, bridge_command

UNGUARDED = "Hooks see only the Bash tool, before it runs: not Write, Edit, Search or any other."
# The minified function that chooses the shell, and the Bash tool's use of its result.
CHOOSES_SHELL = re.compile(
    rb'function ([\w$]+)\(([\w$]+)\)\{[^\n]{0,400}?:\{shell:process\.env\.SHELL\|\|"[^"]*",args:\["-l","-c",\2\]\}\}'
)
SPAWNS_IT = rb"\{shell:([\w$]+),args:([\w$]+)\}=%s\([\w$]+\),[\w$]+=[\w$]+\(\1,\2\)"
# pnpm and Yarn put a script on PATH, not a link.
SCRIPT_NAMES = re.compile(r'"(?:\$basedir/)?([^"\n]*dist/cn\.js)"')


def check_fit(program: str) -> None:
    if sys.platform == "win32":
        raise LaunchError("On Windows cn always starts PowerShell, so hooks cannot be applied to it. Use WSL.")
    bundle = _bundle_of(Path(os.path.realpath(program)))
    try:
        code = bundle.read_bytes()
    except OSError:
        raise LaunchError(f"Cannot find cn's code from {program}. Put npm's own `cn` first on PATH.") from None
    if not starts_our_shell(code):
        raise LaunchError(
            f"hookonce cannot apply hooks to this Continue: {bundle} no longer runs commands as `$SHELL -l -c COMMAND`."
            " Update hookonce, or install the version that `hookonce agents` shows."
        )


def starts_our_shell(code: bytes) -> bool:
    # Looking only near the variable is much faster than searching 13 MB with these patterns.
    spots = [found.start() for found in re.finditer(rb"process\.env\.SHELL", code)]
    choosers = [CHOOSES_SHELL.search(code, max(0, spot - 500), spot + 200) for spot in spots]
    return any(re.search(SPAWNS_IT % re.escape(found[1]), code) for found in choosers if found)


def prepare(program: str, dispatcher: Dispatcher, arguments: list[str]) -> Start:
    check_fit(program)
    _keep_notices_in_a_log()
    env = {"SHELL": str(_written_shell(dispatcher, os.environ.get("SHELL"))), SESSION_VARIABLE: str(uuid.uuid4())}
    return Start([program, *arguments], env)


def _bundle_of(entry: Path) -> Path:
    with contextlib.suppress(OSError), entry.open(errors="replace") as file:
        if found := SCRIPT_NAMES.search(file.read(8192)):
            entry = entry.parent / found[1]
    return entry.with_name("index.js")


def _written_shell(dispatcher: Dispatcher, own_shell: str | None) -> Path:
    """SHELL takes no arguments, so they go in a script. It outlives this process, which becomes cn."""
    command = bridge_command([sys.executable, "-I", "-S"], "continue_shell", dispatcher=dispatcher, shell=own_shell)
    script = os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    # Programs tell the kind of shell by its name.
    path = cache / "hookonce/shells" / hashlib.sha256(script).hexdigest()[:16] / Path(own_shell or USUAL_SHELL).name
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(script)
        os.chmod(file.name, 0o700)
        os.replace(file.name, path)
    except OSError as error:
        raise LaunchError(f"Cannot write {path}: {error.strerror}. XDG_CACHE_HOME names another place.") from None
    return path


def _keep_notices_in_a_log() -> None:
    """With no terminal the bridge adds its notices to cn's stderr. In a file, cn would write over them."""
    if sys.platform != "win32":
        import fcntl

        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.fstat(2).st_mode):
                fcntl.fcntl(2, fcntl.F_SETFL, fcntl.fcntl(2, fcntl.F_GETFL) | os.O_APPEND)
