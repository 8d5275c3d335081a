"""hookonce.toml: finding it, checking it, and keeping the result. docs/file.md describes the format."""

from __future__ import annotations

from hookonce._project.loading import load_hooks, read_file
from hookonce._project.model import FILE_NAME, LOCAL_NAME, Hook, HookFile, SetupError
from hookonce._project.places import home_path, project_around, user_folder

__all__ = [
    "FILE_NAME",
    "LOCAL_NAME",
    "Hook",
    "HookFile",
    "SetupError",
    "home_path",
    "load_hooks",
    "project_around",
    "read_file",
    "user_folder",
]
