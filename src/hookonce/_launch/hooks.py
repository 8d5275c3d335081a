"""Which hooks apply to a launch from the current folder, and the dispatcher that runs them."""

from __future__ import annotations

import os
from pathlib import Path

from hookonce._bridges.starter import Dispatcher
from hookonce._dispatch.call import DISPATCHING, python_command
from hookonce._generated.catalog import Agent
from hookonce._launch.process import LaunchError
from hookonce._project import FILE_NAME, Hook, SetupError, load_hooks, project_around, user_folder
from hookonce._project.first_lists import listed_hooks


def hooks_of_launch(agent: Agent) -> tuple[dict[Path, list[Hook]], Dispatcher]:
    """The user's and then the nearest project's, by their file. Launching in a project counts as trusting it."""
    assert agent.bridge is not None
    here, root = Path.cwd(), project_around(os.curdir)
    user_list = Path(user_folder(), agent.bridge.hook_list)
    above = [folder / f"{agent.bridge.project}/{agent.bridge.hook_list}" for folder in (here, *here.parents)]
    # A broken link is a list that cannot be read, not one that is absent.
    project_lists = [path for path in above if os.path.lexists(path)][:1]
    lists = [*filter(os.path.lexists, [user_list]), *project_lists]
    for path in [*project_lists, *([Path(root, FILE_NAME)] if root else [])]:
        # Anyone may leave one in a shared folder such as /tmp.
        if hasattr(os, "getuid") and path.lstat().st_uid not in (0, os.getuid(), here.stat().st_uid):
            raise LaunchError(f"{agent.name} was not started: {path} lists commands, and belongs to another user.")
    try:
        hooks = {path: listed_hooks(str(path), agent.id) for path in lists}
        for folder in filter(None, [user_folder(), root]):
            file = load_hooks(folder, is_users=folder != root)
            if file and agent.id in file.agents:
                hooks[Path(folder, FILE_NAME)] = [hook for hook in file.all_hooks if hook.is_for(agent.id)]
    except SetupError as error:
        raise LaunchError(f"{agent.name} was not started: {error}") from None
    options = ["--launched", *(f"--list={path}" for path in lists), *([f"--project={root}"] if root else [])]
    start_in = str(project_lists[0].parent.parent) if project_lists else None
    return hooks, Dispatcher([*python_command(DISPATCHING), "user", user_folder()], options, start_in)
