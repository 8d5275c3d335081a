"""Which hook lists apply to a launch from the current folder."""

from __future__ import annotations

import os
from pathlib import Path

from hookonce._bridges.starter import Hook, ListError, read_hook_list
from hookonce._generated.catalog import Agent
from hookonce._install.places import user_path
from hookonce._launch.process import LaunchError


def installed_hooks(agent: Agent) -> dict[str, list[Hook]]:
    """The user's and then the nearest project's, by the path of their list."""
    try:
        return {str(path): read_hook_list(str(path)) for path in _lists(agent)}
    except ListError as error:
        raise LaunchError(f"{agent.name} was not started: {error}") from None


def _lists(agent: Agent) -> list[Path]:
    bridge, here = agent.bridge, Path.cwd()
    assert bridge is not None
    user = user_path(agent.config, f"{bridge.user}/{bridge.hook_list}")
    above = [folder / f"{bridge.project}/{bridge.hook_list}" for folder in (here, *here.parents)]
    # A broken link is a list that cannot be read, not one that is absent.
    nearest = [path for path in above if os.path.lexists(path)][:1]
    for path in nearest:
        # Anyone may leave one in a shared folder such as /tmp.
        if hasattr(os, "getuid") and path.lstat().st_uid not in (0, os.getuid(), here.stat().st_uid):
            raise LaunchError(f"{agent.name} was not started: {path} lists commands, and belongs to another user.")
    return [user, *nearest] if os.path.lexists(user) else nearest
