"""What hookonce keeps on a machine, and where."""

from __future__ import annotations

from hookonce._state.folder import OVERRIDES, has_overrides, is_logging, save_state, state_file, state_path
from hookonce._state.places import MANAGED_FOLDERS, SYSTEM, home_path, managed_folder, user_folder

__all__ = [
    "MANAGED_FOLDERS",
    "OVERRIDES",
    "SYSTEM",
    "has_overrides",
    "home_path",
    "is_logging",
    "managed_folder",
    "save_state",
    "state_file",
    "state_path",
    "user_folder",
]
