"""What a test must do differently on Windows: stand-in programs, and the shell in which each agent starts an entry."""

import ctypes
import io
import json
import os
import shlex
import shutil
import sys
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._process.child import shell_command

WINDOWS = os.name == "nt"
GIT, NODE, SH = shutil.which("git"), shutil.which("node"), shutil.which("sh")
POWERSHELL = shutil.which("pwsh") or shutil.which("powershell")
BASE_PYTHON = os.path.realpath(sys._base_executable if WINDOWS else sys.executable)
"""It has no hookonce installed."""
NEED_SH = ["devin", "goose", "crush", "auggie"]
RUNNABLE = [agent for agent in AGENTS if SH or agent not in NEED_SH]
"""The agents whose entries can be started here. Some need Git's sh on Windows."""

needs_git = pytest.mark.skipif(not GIT, reason="needs git")
needs_node = pytest.mark.skipif(not NODE, reason="needs Node")
needs_sh = pytest.mark.skipif(not SH, reason="needs sh")
needs_symlinks = pytest.mark.skipif(WINDOWS, reason="symlinks need a privilege on Windows")
windows_only = pytest.mark.skipif(not WINDOWS, reason="it is about Windows")


def windows_lacks(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}")


def wine_lacks(what):
    return pytest.mark.skipif(
        WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version"), reason=f"Wine has no {what}"
    )


def either(posix, windows):
    return windows if WINDOWS else posix


KILLED = either(-9, 9)
"""The exit code after `os.kill(pid, 9)`."""
LAUNCHER = either("run", "run.cmd")
VENV_PYTHON = either(".venv/bin/python", ".venv/Scripts/python.exe")


def saying(value):
    """A line for this system's shell that prints the value as JSON."""
    return either(f"echo '{json.dumps(value)}'", f"echo {json.dumps(value)}")


def bare_windows():
    """What Windows gives every process, without the person's folders."""
    names = ["SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP"]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    return {**{name: os.environ[name] for name in names if name in os.environ}, **quiet} if WINDOWS else {}


def stand_in(path, code, flags=" -I"):
    """A program that runs this Python code. On Windows it is a `.cmd`, as npm's are, unless the path ends in `.exe`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    code = f"import os, sys\n{code}\n"
    if path.suffix == ".exe":
        script = io.BytesIO()
        with zipfile.ZipFile(script, "w") as archive:
            archive.writestr("__main__.py", code)
        launcher = Path(distribution("pip").locate_file("pip/_vendor/distlib/t64.exe")).read_bytes()
        path.write_bytes(launcher + f'#!"{sys.executable}"{flags}\n'.encode() + script.getvalue())
        return path
    script = path.with_name(f"{path.name}.stand-in")
    script.write_bytes(code.encode())
    if WINDOWS:
        path = path.with_name(f"{path.name}.cmd")
        path.write_text(f'@"{sys.executable}" -I "%~dp0{script.name}" %*\n', "oem")
    else:
        path.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", str(script)])} "$@"\n')
        path.chmod(0o755)
    return path


def entry_in(handler):
    """The command that an agent takes from a handler on this system."""
    keys = either(["bash", "command"], ["commandWindows", "powershell", "command"])
    return next(handler[key] for key in keys if key in handler)


def as_agent_starts(agent, entry):
    if not WINDOWS:
        return ["/bin/sh" if AGENTS[agent].config.entry.shell == "sh" else "/bin/bash", "-c", entry]
    if agent in ("qwen-code", "antigravity"):  # It quotes the line as for any other program.
        return [os.environ["COMSPEC"], "/d", "/s", "/c", entry]
    if agent in ("droid", "kimi-code", "openhands", "junie", "kiro"):
        return shell_command(entry)
    if agent in NEED_SH:
        return [SH, "-c", entry]
    keeps_the_code = agent in ("claude-code", "codex", "cursor", "gemini-cli")
    ending = "\nif ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }" * keeps_the_code
    return [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", entry + ending]
