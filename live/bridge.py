"""A bridge's files and hook list, as the installer writes them for the user."""

from __future__ import annotations

import shlex

from codegen import ROOT, data
from live.agent import Json, Setting


def bridge_files(caller: str, setting: Setting) -> dict[str, Json | str]:
    bridge = data.load(ROOT).agents[caller].bridge
    if not (bridge and bridge.user and setting.hooks):
        return {}
    folder = bridge.user.removeprefix("~/")
    hooks = [{"command": shlex.split(hook), "events": setting.events} for hook in setting.hooks]
    files: dict[str, Json | str] = {f"{folder}/{bridge.hook_list}": {"version": 1, "hooks": hooks}}
    for name, parts in bridge.files.items():
        files[f"{folder}/{name}"] = "".join((ROOT / "src/hookonce/_bridges" / part).read_text() for part in parts)
    return files
