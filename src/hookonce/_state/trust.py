"""The projects whose code the user's own entries may run. Each has a file, so two writers cannot lose one."""

from __future__ import annotations

import hashlib
import os

from hookonce._state import save_state, state_path

FIRST_LINE = b"hookonce trust 1\n"


def is_trusted(root: str) -> bool:
    try:
        with open(state_path(*_place(root)), "rb") as file:
            return file.read() == _record(root)
    except OSError:
        return False


def set_trust(root: str, is_given: bool) -> None:
    """Raises OSError."""
    if is_given:
        save_state(_record(root), *_place(root))
    elif os.path.lexists(state_path(*_place(root))):
        os.unlink(state_path(*_place(root)))


def _record(root: str) -> bytes:
    return FIRST_LINE + os.fsencode(os.path.realpath(root))


def _place(root: str) -> tuple[str, str]:
    return "trusted", hashlib.sha256(_record(root)).hexdigest()[:32]
