"""Collecting the payloads that an agent sends, in the corpus's format, and comparing their shapes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from codegen.tools import CACHE
from hookonce import parse
from live.agent import Json, Permissions
from live.runner import Runner

Kind = tuple[str, str]
"""A native event and tool."""
# What the sandbox, the shell and the recipes set, and what must never be written down.
NOT_THE_AGENTS = re.compile("^(HOME|PATH|PWD|OLDPWD|SHELL|SHLVL|LANG|TERM|_)$|KEY|TOKEN|SECRET|BASE_URL|^HOOKONCE_")


def capture(runner: Runner) -> dict[str, Json]:
    """One payload of each kind in each scenario, by file name."""
    runs: list[tuple[str, Permissions]] = [(tool, "open") for tool in ("shell", "failing-shell", *runner.agent.calls)]
    payloads: dict[str, Json] = {}
    runs += [("shell", "refusing")] * ("refusing" in runner.agent.permissions)
    for tool, permissions in runs:
        for note in runner.watched(tool, permissions).notes:
            payload = {
                "agent": runner.caller,
                "version": runner.installed.version,
                "evidence": "run",
                "env": {name: value for name, value in note["env"].items() if not NOT_THE_AGENTS.search(name)},
                "stdin": note["event"]["raw"],
            }
            words = [*kind_of(payload), tool if permissions == "open" else "refused"]
            name = re.sub(r"[^\w.-]", "_", "-".join(dict.fromkeys(filter(None, words))))
            suffix = runner.dialect.id.removeprefix(runner.caller).replace("-", ".")
            text = json.dumps(payload).replace(str(CACHE), "/home/dev/.agents")
            payloads.setdefault(name + suffix, json.loads(text))
    return payloads


def kind_of(payload: Json) -> Kind:
    event = parse(payload["stdin"], env=payload["env"])
    return event.native_event or "", event.native_tool or ""


def key_paths(value: object, prefix: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield prefix + key
            yield from key_paths(item, f"{prefix}{key}.")


def shapes(payloads: Iterable[Json]) -> dict[Kind, set[str]]:
    found: dict[Kind, set[str]] = {}
    for payload in payloads:
        found.setdefault(kind_of(payload), set()).update(key_paths(payload["stdin"]))
    return found


def shape_changes(before: dict[Kind, set[str]], after: dict[Kind, set[str]]) -> list[str]:
    lines = []
    for kind in sorted(before.keys() | after.keys()):
        name = " ".join(filter(None, kind)) or "a payload with no name"
        if kind not in before or kind not in after:
            lines.append(f"{name}: {'new' if kind in after else 'no longer sent'}")
            continue
        lines += [f"{name}: gained {path}" for path in sorted(after[kind] - before[kind])]
        lines += [f"{name}: lost {path}" for path in sorted(before[kind] - after[kind])]
    return lines
