"""Why an agent must not be started: it could reach the person's account, or another model than the scripted one."""

from __future__ import annotations

import contextlib
import glob
import sys
from pathlib import Path

from hookonce._documents import FORMATS, Document
from hookonce._generated.catalog import Agent
from hookonce._generated.starts import STARTS
from hookonce._process.lookup import which
from hookonce._project import SetupError
from hookonce._state import SYSTEM

# Any other managed setting may choose a provider, or supply a login.
HARMLESS_KEYS = {
    "$schema",
    "version",
    "hooks",
    "hooksConfig",
    "features",
    "permissions",
    "disableAllHooks",
    "allowManagedHooksOnly",
    "allow_managed_hooks_only",
}


def obstacle(agent: Agent) -> str | None:
    if agent.id not in STARTS:
        return "hookonce knows no way to give it a local model."
    if which(str(agent.config.program)) is None:
        return f"`{agent.config.program}` is not on PATH."
    start = STARTS[agent.id]
    if SYSTEM in start["not_on"]:
        return str(start["not_on"][SYSTEM])
    if keys := list(filter(_is_in_the_registry, start["managed_keys"])):
        return f"The managed settings under the registry key {keys[0]} may choose the model's provider."
    paths = [Path(path) for pattern in start["managed"] for path in sorted(glob.glob(pattern))]
    return next(filter(None, map(_managed_choice, paths)), None)


def _is_in_the_registry(key: str) -> bool:
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            with contextlib.suppress(FileNotFoundError), winreg.OpenKey(root, key.replace("/", "\\")):
                return True
    return False


def _managed_choice(path: Path) -> str | None:
    try:
        keys = Document(path, path.read_bytes()).value.keys() if path.suffix in FORMATS else None
    except (OSError, SetupError):
        keys = None
    if keys is None:
        return f"hookonce cannot read the managed settings in {path}, which may choose the model's provider."
    others = sorted(map(str, keys - HARMLESS_KEYS))
    return f"`{others[0]}` in the managed settings in {path} may choose the model's provider." if others else None
