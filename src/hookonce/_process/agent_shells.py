"""The shell in which an agent starts an entry on this system."""

from __future__ import annotations

import os
import sys

from hookonce._process.child import shell_command
from hookonce._process.lookup import which

# PowerShell turns every failure into 1, and so a refusal into none.
KEEPING_THE_CODE = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"


def in_agents_shell(shell: str, windows_shells: list[str], command: str, keeps_code: bool = False) -> list[str] | None:
    """The two are those of the agent's entry. None if no shell of the agent's is installed."""
    if sys.platform != "win32":
        shells = {"user": os.environ.get("SHELL"), "bash": which("bash")}
        return [shells.get(shell) or "/bin/sh", "-c", command]
    return next(filter(None, (_on_windows(each, command, keeps_code) for each in windows_shells)), None)


def _on_windows(shell: str, command: str, keeps_code: bool) -> list[str] | None:
    if shell == "cmd":
        return shell_command(command)
    if shell in ("pwsh", "powershell"):
        program = which(shell)
        return (
            [program, "-NoProfile", "-NonInteractive", "-Command", command + KEEPING_THE_CODE * keeps_code]
            if program
            else None
        )
    bash = _git_bash() if shell == "git-bash" or os.environ.get("MSYSTEM") else None
    return [bash, "-c", command] if bash else None


def _git_bash() -> str | None:
    """Not the `bash` on PATH, which is usually WSL's."""
    from pathlib import Path

    git, programs = which("git"), os.environ.get("PROGRAMFILES")
    folders = [*(list(Path(git).parents)[1:3] if git else []), *([Path(programs, "Git")] if programs else [])]
    return next(filter(os.path.isfile, (str(folder / "bin/bash.exe") for folder in folders)), None)
