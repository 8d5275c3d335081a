"""A Python as a user has it: hookonce from its wheel, and none of the project's tools."""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path


def bare_python(folder: Path) -> Path:
    """It lacks even pip, whose `.pth` file would slow an empty interpreter and flatter us."""
    venv.create(folder, symlinks=os.name != "nt")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def packages_of(python: Path) -> Path:
    script = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return Path(subprocess.check_output([python, "-c", script], text=True).strip())


def pip_install(packages: Path, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", packages, *arguments], check=True)


def install_hookonce(python: Path, source: str | Path) -> None:
    """Without what the command line needs, which no hook may import."""
    pip_install(packages_of(python), "--no-build-isolation", "--no-index", "--no-deps", source)
