"""Finding a program by its name."""

from __future__ import annotations

import os
import sys


def which(name: str, search_path: str | None = None) -> str | None:
    """As `shutil.which`, which on Windows would look in the current folder first."""
    if sys.platform == "win32":
        from hookonce._process.windows_commands import find_program

        try:
            return find_program(name, os.environ.get("PATH", "") if search_path is None else search_path, None)
        except OSError:
            return None
    import shutil

    return shutil.which(name, path=search_path)
