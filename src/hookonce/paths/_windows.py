"""Windows's own folders, by the variables that name them."""

from __future__ import annotations

import os

from hookonce._core.paths import is_windows_path


def windows_home(cwd: str) -> str:
    """A hook that runs on another system than the project, as under WSL, has only the project's path to go by."""
    profile = os.environ.get("USERPROFILE", "")
    if is_windows_path(profile):
        return profile
    names = cwd.replace("/", "\\").split("\\")
    return "\\".join(names[:3]) if names[2:] and names[1].lower() == "users" else "C:\\Users\\Default"


def windows_variables(cwd: str) -> dict[str, str]:
    """In upper case. Where the hook's environment lacks one, it has its usual value."""
    home = windows_home(cwd)
    usual = {
        **dict.fromkeys(("HOME", "USERPROFILE"), home),
        **dict.fromkeys(("TEMP", "TMP", "TMPDIR"), home + "\\AppData\\Local\\Temp"),
        **dict.fromkeys(("SYSTEMROOT", "WINDIR"), "C:\\Windows"),
        **dict.fromkeys(("PROGRAMDATA", "ALLUSERSPROFILE"), "C:\\ProgramData"),
        "APPDATA": home + "\\AppData\\Roaming",
        "LOCALAPPDATA": home + "\\AppData\\Local",
        "PROGRAMFILES": "C:\\Program Files",
        "PROGRAMFILES(X86)": "C:\\Program Files (x86)",
        "PUBLIC": "C:\\Users\\Public",
        "COMSPEC": "C:\\Windows\\System32\\cmd.exe",
        "SYSTEMDRIVE": "C:",
    }
    given = {name: os.environ[name] for name in usual if is_windows_path(os.environ.get(name, ""))}
    return {**usual, **given, "HOMEDRIVE": home[:2], "HOMEPATH": home[2:], "USERNAME": home.rpartition("\\")[2]}
