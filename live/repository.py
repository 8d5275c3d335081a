"""A team's repository, as its first author leaves it."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from live.sandbox import write_files


def committed_project(folder: Path, files: Mapping[str, str]) -> Path:
    """With all that `sync` writes. Its branch `old` has only notes.txt."""
    write_files(folder, files)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    hookonce = f"import sys; sys.path[:0] = {sys.path}; from hookonce.__main__ import main; main()"
    with tempfile.TemporaryDirectory() as home:
        for command in (
            [*git, "init", "--initial-branch=main"],
            [*git, "add", "notes.txt"],
            [*git, "commit", "-m", "Before"],
            [*git, "branch", "old"],
            [sys.executable, "-c", hookonce, "sync"],
            [*git, "add", "."],
            [*git, "commit", "-m", "Hooks"],
        ):
            env = {"HOME": home, "PATH": "/usr/bin:/bin"}
            subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return folder
