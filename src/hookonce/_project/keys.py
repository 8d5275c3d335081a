"""The keys that the file takes. The checks and the JSON Schema are both made from this."""

from __future__ import annotations

import importlib
from typing import Any, NamedTuple

from hookonce._generated.catalog import AGENTS, EVENTS
from hookonce.hooks._catalog import READY, ReadyHook

VERSION = 1
MOST_HOOKS = 100
MOST_RULES = 2000
MOST_INCLUDED = 50
LONGEST_TIMEOUT = 86_400
MAIN_EVENTS = EVENTS[:8]
ANY_OTHER_HOOK = ReadyHook("", tuple(MAIN_EVENTS), timeout=60)
KINDS = ["use", "call", "program", "shell"]
FOREIGN_KEYS = ["native_event", "matcher", "plugin"]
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
    items: tuple[type, ...] = (str,)


TOP_KEYS = {
    "version": Key(int, "The version of this file's format.", [VERSION]),
    "agents": Key(list, "The agents that get an entry.", list(AGENTS)),
    "vendor": Key(bool, "With false, .hookonce/ has no runtime, and everyone needs hookonce installed."),
    "hooks": Key(dict, "A table for each hook. They run in this order."),
    "rules": Key(dict, "A table for each rule."),
    "include": Key(list, "More files of rules, from this file's folder."),
    "skip": Key(list, "Included rules to leave out, by their names."),
}
LOCAL_KEYS = {name: key for name, key in TOP_KEYS.items() if name not in ("agents", "vendor")}
RULE_FILE_KEYS = {
    "version": TOP_KEYS["version"],
    "source": Key(dict, "Where `hookonce add` copied the rules from."),
    "unless": Key(list, "Added to `unless` of each rule that has a `command`."),
    "rules": TOP_KEYS["rules"],
}
CONDITIONS = {
    "command": Key(list, "A program, its first operands and any options, as in: git push --force."),
    "unless": Key(list, "Arguments that excuse the command."),
    "input": Key(list, "A regular expression for an argument of the command, or for text that is piped to it."),
    "input_from": Key(list, "A command whose output reaches the command."),
    "input_files": Key(list, "Files that the command reads, or that reach it, as in .gitignore."),
    "read": Key(list, "Files that the call reads, as in .gitignore."),
    "write": Key(list, "Files that the call writes, deletes or moves, as in .gitignore."),
    "delete": Key(list, "Files that the call deletes or moves, as in .gitignore."),
    "text": Key(list, "A regular expression for the text that the call writes."),
    "tools": Key(list, f"The tool: a common name, mcp:SERVER/TOOL or {NATIVE}NAME."),
    "url": Key(list, "An address that the call fetches, as in example.com/admin."),
    "prompt": Key(list, "A regular expression for the person's prompt."),
    "branch": Key(list, "The git branch, with * for any text."),
    "agents": Key(list, "Only under these agents.", list(AGENTS)),
}
ANSWERS = {
    "block": Key(str, "Refuse, and tell the model this."),
    "ask": Key(str, "Ask the person, with this reason."),
    "context": Key(str, "Tell the model this."),
    "notice": Key(str, "Tell the person this."),
}
EXAMPLES = {
    "matches": Key(list, "Examples for which the rule holds. `hookonce test` runs them.", items=(str, dict)),
    "passes": Key(list, "Examples for which it does not.", items=(str, dict)),
}
FINAL = Key(bool, "With true, neither `hookonce allow` nor `hookonce pause` reaches it.")
RULE_KEYS = {**CONDITIONS, **ANSWERS, **EXAMPLES, "final": FINAL}
EXAMPLE_CALLS = {
    "shell": Key(str, "A line for Bash."),
    "powershell": Key(str, "A line for PowerShell."),
    "cmd": Key(str, "A line for cmd."),
    "read": Key(str, "A file that a tool reads."),
    "write": Key(str, "A file that a tool writes."),
    "delete": Key(str, "A file that a tool deletes."),
    "url": Key(str, "An address that a tool fetches."),
    "tool": Key(str, "A tool that is called, named as in `tools`."),
    "prompt": Key(str, "The person's prompt."),
}
EXAMPLE_KEYS = {
    **EXAMPLE_CALLS,
    "text": Key(str, "What is written, with `write`."),
    "branch": Key(str, "The branch. By default the rule's `branch` holds."),
}
HOOK_KEYS = {
    "use": Key(str, "A ready hook, to run under this table's name.", list(READY)),
    "call": Key(str, "A Python function, as FILE.py:NAME. It takes the event, and gives an answer or None."),
    "program": Key(list, "A program and its arguments. No shell reads them."),
    "shell": Key(str, "A program, as a line for the system's shell."),
    "as": Key(str, "What the program expects: an SDK, the event, or an agent's payload.", ["sdk", "event", *AGENTS]),
    "matcher": Key(str, "With `as` an agent: the matcher of the hook's entry, as that agent reads it."),
    "native_event": Key(str, "With `as` an agent: only where that agent would send this event."),
    "plugin": Key(str, "With `as` an agent: the folder that CLAUDE_PLUGIN_ROOT names."),
    "on": Key(list, "The events that it runs at.", EVENTS),
    "tools": Key(list, f"Only calls of these tools: a common name, mcp:SERVER/TOOL or {NATIVE}NAME."),
    "agents": Key(list, "Only under these agents.", list(AGENTS)),
    "timeout": Key(int, "Seconds until on_error applies."),
    "on_error": Key(str, "What a missing, crashed or late hook means before a tool.", ["approve", "block"]),
    "final": FINAL,
}


def usual_settings(ready: str | None) -> ReadyHook:
    return READY[ready] if ready else ANY_OTHER_HOOK


def option_defaults(ready: str) -> dict[str, Any]:
    defaults: dict[str, Any] = importlib.import_module(f"hookonce.hooks.{ready}").OPTIONS
    return defaults


def key_of(option: str) -> str:
    return option.removeprefix("--").replace("-", "_")


def ready_keys(ready: str) -> dict[str, Key]:
    own = {
        name: key for name, key in HOOK_KEYS.items() if name not in ("call", "program", "shell", "as", *FOREIGN_KEYS)
    }
    for option, default in option_defaults(ready).items():
        own[key_of(option)] = Key(type(default), f"The option {option} of {ready}.")
    return own
