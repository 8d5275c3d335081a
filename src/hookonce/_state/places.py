"""Where the user's and the organisation's settings are."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

USUAL_ON_WINDOWS = {"APPDATA": "~/AppData/Roaming", "LOCALAPPDATA": "~/AppData/Local"}

# On a Mac too: a path without a space suits every agent's entry.
MANAGED_FOLDERS = {"linux": "/etc/hookonce", "macos": "/etc/hookonce", "windows": "C:/ProgramData/hookonce"}
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def managed_folder() -> str:
    """No variable moves it, since the user sets those."""
    return os.path.normpath(MANAGED_FOLDERS[SYSTEM])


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
