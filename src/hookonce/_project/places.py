"""Where the files are."""

from __future__ import annotations

import os
import sys

from hookonce._project.model import FILE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

USUAL_ON_WINDOWS = {"APPDATA": "~/AppData/Roaming", "LOCALAPPDATA": "~/AppData/Local"}


def user_folder() -> str:
    return home_path("~/.config/hookonce", {"XDG_CONFIG_HOME": "~/.config"}, {})


def home_path(path: str, moved_by: Mapping[str, str], on_windows: Mapping[str, str]) -> str:
    """A path that starts with `~`. The tables are `moved_by` and `windows_folders` of an agent's config."""
    for variable, start in moved_by.items():
        if os.environ.get(variable) and (path + "/").startswith(start + "/"):
            return os.path.abspath(os.path.expanduser(os.environ[variable]) + path[len(start) :])
    for start, folder in on_windows.items() if sys.platform == "win32" else []:
        if (path + "/").startswith(start + "/"):
            variable, _, rest = folder.strip("%").partition("%")
            path = (os.environ.get(variable) or USUAL_ON_WINDOWS[variable]) + rest + path[len(start) :]
    return os.path.normpath(os.path.expanduser(path))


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
