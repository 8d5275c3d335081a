"""The person's private folder, for what hookonce remembers."""

from __future__ import annotations

import os

OVERRIDES = "overrides"


def state_path(*names: str) -> str:
    """`_install/launchers/start.py` needs the same folder before it can import this."""
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.local/state")
    return os.path.join(base, "hookonce", *names)


def state_file(*names: str) -> str:
    """The path, with the folders that lead to it made."""
    os.makedirs(state_path(), mode=0o700, exist_ok=True)
    os.makedirs(state_path(*names[:-1]), mode=0o700, exist_ok=True)
    return state_path(*names)


def is_logging() -> bool:
    return os.environ.get("HOOKONCE_LOG", "").lower() not in ("off", "0", "false")


def has_overrides() -> bool:
    """Nearly always there are none, and a hook need not load `overrides`."""
    try:
        return bool(os.listdir(state_path(OVERRIDES)))
    except OSError:
        return False


def save_state(content: bytes, *names: str, is_durable: bool = False) -> None:
    """Whole or not at all, and with `is_durable` also after a loss of power. Raises OSError."""
    draft = f"{state_file(*names)}.{os.getpid()}"
    try:
        with open(draft, "wb") as file:
            file.write(content)
            if is_durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, state_path(*names))
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)
