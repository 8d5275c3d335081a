"""The keys that the file takes. The checks and the JSON Schema are both made from this."""

from __future__ import annotations

import importlib
from typing import Any, NamedTuple

from hookonce._generated.catalog import AGENTS, EVENTS
from hookonce.hooks._catalog import READY, ReadyHook

VERSION = 1
MOST_HOOKS = 100
LONGEST_TIMEOUT = 86_400
MAIN_EVENTS = EVENTS[:8]
ANY_OTHER_HOOK = ReadyHook("", tuple(MAIN_EVENTS), timeout=60)
KINDS = ["use", "call", "program", "shell"]
HOOK_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,79}"
CALL = r".+\.py:[A-Za-z_][A-Za-z0-9_]*"
# Before a name, this marks one agent's own name for a tool.
NATIVE = "native:"
OTHER_TOOL = rf"{NATIVE}.+|mcp:[^/]+/.+"


class Key(NamedTuple):
    kind: type
    """`list` holds texts, and a single text counts as a list of one."""
    about: str
    choices: list[Any] = []  # noqa: RUF012


TOP_KEYS = {
    "version": Key(int, "The version of this file's format.", [VERSION]),
    "agents": Key(list, "The agents that get an entry.", list(AGENTS)),
    "vendor": Key(bool, "With false, .hookonce/ has no runtime, and everyone needs hookonce installed."),
    "hooks": Key(dict, "A table for each hook. They run in this order."),
}
LOCAL_KEYS = {name: TOP_KEYS[name] for name in ("version", "hooks")}
HOOK_KEYS = {
    "use": Key(str, "A ready hook, to run under this table's name.", list(READY)),
    "call": Key(str, "A Python function, as FILE.py:NAME. It takes the event, and gives an answer or None."),
    "program": Key(list, "A program and its arguments. No shell reads them."),
    "shell": Key(str, "A program, as a line for the system's shell."),
    "as": Key(str, "What the program expects: an SDK, the event, or an agent's payload.", ["sdk", "event", *AGENTS]),
    "on": Key(list, "The events that it runs at.", EVENTS),
    "tools": Key(list, f"Only calls of these tools: a common name, mcp:SERVER/TOOL or {NATIVE}NAME."),
    "agents": Key(list, "Only under these agents.", list(AGENTS)),
    "timeout": Key(int, "Seconds until on_error applies."),
    "on_error": Key(str, "What a missing, crashed or late hook means before a tool.", ["approve", "block"]),
}


def usual_settings(ready: str | None) -> ReadyHook:
    return READY[ready] if ready else ANY_OTHER_HOOK


def option_defaults(ready: str) -> dict[str, Any]:
    defaults: dict[str, Any] = importlib.import_module(f"hookonce.hooks.{ready}").OPTIONS
    return defaults


def key_of(option: str) -> str:
    return option.removeprefix("--").replace("-", "_")


def ready_keys(ready: str) -> dict[str, Key]:
    own = {name: key for name, key in HOOK_KEYS.items() if name not in ("call", "program", "shell", "as")}
    for option, default in option_defaults(ready).items():
        own[key_of(option)] = Key(type(default), f"The option {option} of {ready}.")
    return own
