"""hookonce.toml: finding it, checking it, and keeping the result. docs/file.md describes the format."""

from __future__ import annotations

from hookonce._project.loading import load_hooks, read_file
from hookonce._project.model import FILE_NAME, LOCAL_NAME, OWN_FOLDER, Hook, HookFile, SetupError
from hookonce._project.places import own_folder_of, project_around, project_of, typed_command
from hookonce._state import home_path, managed_folder, user_folder

__all__ = [
    "FILE_NAME",
    "LOCAL_NAME",
    "OWN_FOLDER",
    "Hook",
    "HookFile",
    "SetupError",
    "home_path",
    "load_hooks",
    "managed_folder",
    "own_folder_of",
    "project_around",
    "project_of",
    "read_file",
    "typed_command",
    "user_folder",
]
