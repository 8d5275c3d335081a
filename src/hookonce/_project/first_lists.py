"""A bridge's list of hooks, as the first release stored it. docs/formats.md describes it."""

from __future__ import annotations

import json
import math
from typing import Any

from hookonce._core.dialect import load_dialect
from hookonce._generated.catalog import AGENTS
from hookonce._project.keys import LONGEST_TIMEOUT, NATIVE
from hookonce._project.loading import read_file
from hookonce._project.model import Hook, SetupError

USUAL_SETTINGS = {"tools": [], "timeout": 30, "onError": "approve"}


def settings_in_list(path: str, content: bytes) -> list[dict[str, Any]]:
    """Each hook's `name`, `command`, `events`, `tools`, `timeout` and `onError`. Raises SetupError."""
    try:
        stored = json.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(stored, dict) or stored.get("version") != 1:
        raise SetupError(f"{path}: its `version` is not one that this hookonce knows. Upgrade hookonce.")
    if not isinstance(stored.get("hooks"), list) or not all(map(is_whole, stored["hooks"])):
        raise SetupError(f"{path}: `hooks` should list hooks, each with its `command` and its `events`.")
    return [{"name": hook["command"][-1], **USUAL_SETTINGS, **hook} for hook in stored["hooks"]]


def is_whole(hook: Any) -> bool:
    given = {**USUAL_SETTINGS, **hook} if isinstance(hook, dict) else {}
    lists = [given.get(key) for key in ("command", "events", "tools")]
    return (
        all(isinstance(each, list) and all(isinstance(word, str) for word in each) for each in lists)
        and given["command"] != []
        and type(given["timeout"]) in (int, float)
        and given["timeout"] > 0
        and given["onError"] in ("approve", "block")
    )


def whole_seconds(timeout: float) -> int:
    return math.ceil(min(timeout, LONGEST_TIMEOUT))


def listed_hooks(path: str, agent: str) -> list[Hook]:
    """For `hookonce launch`, until `sync` has moved them."""
    events = load_dialect(AGENTS[agent].dialect)["events"]
    hooks = []
    for each in settings_in_list(path, read_file(path) or b'{"version": 1, "hooks": []}'):
        table = {
            "program": each["command"],
            "on": [variant["event"] for name in each["events"] for variant in events.get(name, [])],
            "tools": [NATIVE + tool for tool in each["tools"]],
            "timeout": whole_seconds(each["timeout"]),
            "on_error": each["onError"],
        }
        hooks.append(Hook(str(each["name"]), table, path, is_users=False))
    return hooks
