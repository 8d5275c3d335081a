"""Where a project is, and how a person starts its launcher."""

from __future__ import annotations

import os
import sys

from hookonce._project.model import FILE_NAME, OWN_FOLDER
from hookonce._state import user_folder


def project_around(start: str) -> str | None:
    """The nearest folder with a hookonce.toml, from `start` up to the repository's root. The home is no project."""
    folder, not_projects = os.path.realpath(start), [os.path.realpath(os.path.expanduser("~")), user_folder()]
    while folder not in not_projects:
        if os.path.lexists(os.path.join(folder, FILE_NAME)):
            return folder
        if os.path.lexists(os.path.join(folder, ".git")) or os.path.dirname(folder) == folder:
            break
        folder = os.path.dirname(folder)
    return None


def project_of(start: str) -> str:
    """What a grant or a pause is for: the nearest folder with a hookonce.toml or a repository, or else `start`."""
    folder = start = os.path.realpath(start)
    while not (os.path.lexists(os.path.join(folder, FILE_NAME)) or os.path.lexists(os.path.join(folder, ".git"))):
        if os.path.dirname(folder) == folder:
            return start
        folder = os.path.dirname(folder)
    return folder


def own_folder_of(folder: str, is_users: bool) -> str:
    """Where the launchers and the runtime are, for the hookonce.toml in this folder."""
    return folder if is_users else os.path.join(folder, OWN_FOLDER)


def typed_command(folder: str, arguments: str) -> str:
    """How a person runs the launcher in this folder. It needs no installed hookonce, and suits each usual shell."""
    launcher = os.path.join(folder, "run.cmd" if sys.platform == "win32" else "run")
    is_plain = all(letter.isalnum() or letter in "._-" + os.sep + ":" * (os.name == "nt") for letter in launcher)
    if sys.platform == "win32":  # cmd and PowerShell have no quoting in common
        return f"{launcher} {arguments}" if is_plain else f".\\run.cmd {arguments} (in the folder {folder})"
    quoted = "'" + launcher.replace("'", "'\\''") + "'"
    return f"sh {launcher if is_plain else quoted} {arguments}"
