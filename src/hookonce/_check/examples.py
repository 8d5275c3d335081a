"""Running the examples of rules. Each is judged as text, by its own rule alone."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass

from hookonce import HookEvent
from hookonce._core.paths import resolve_path
from hookonce._dispatch.selection import is_for_tool
from hookonce._project import keys
from hookonce._project.checker import Table
from hookonce._project.rule_books import book_of
from hookonce._rules import Judge

SHELLS = {"shell": "sh", "powershell": "powershell", "cmd": "cmd"}
FILE_TOOLS = {"read": "read_file", "write": "write_file", "delete": "delete_file"}


@dataclass(frozen=True)
class Trial:
    rule: str
    example: str
    should_match: bool
    does_match: bool

    @property
    def is_right(self) -> bool:
        return self.should_match == self.does_match


def trials(rules: list[Table], root: str) -> Iterator[Trial]:
    for rule in rules:
        for key in keys.EXAMPLES:
            for example in rule.get(key, []):
                shown = example if isinstance(example, str) else json.dumps(example, ensure_ascii=False)
                yield Trial(rule["name"], shown, key == "matches", _holds(rule, example, root))


def _holds(rule: Table, example: str | Table, root: str) -> bool:
    call = _call_in(example, rule) if isinstance(example, str) else example
    # What an example leaves open is taken to be as the rule wants it.
    left_open = {"branch"} - call.keys()
    left_open |= {"tools"} if isinstance(example, str) and "tool" not in call else set()
    left_open |= {"write"} if isinstance(example, str) and "text" in call else set()
    narrowed = {key: value for key, value in rule.items() if key not in left_open}
    wire = _event_of(call, root)
    matches = Judge(HookEvent(wire), root, call.get("branch")).matches(
        book_of([narrowed]), lambda each: is_for_tool(each.get("tools", []), wire)
    )
    return any(match.is_certain or rule["action"] in ("block", "ask") for match in matches)


def _call_in(text: str, rule: Table) -> Table:
    """A plain text is what the rule is about. For files and addresses, one with a space is a command."""
    if "prompt" in rule:
        return {"prompt": text}
    if "command" in rule:
        return {"shell": text}
    if "text" in rule:
        return {"write": "example", "text": text}
    kind = next((key for key in ("write", "delete", "read", "url") if key in rule), "tool")
    return {"shell" if len(text.split()) > 1 else kind: text}


def _event_of(call: Table, root: str) -> Table:
    (kind,) = call.keys() & keys.EXAMPLE_CALLS
    value = call[kind]
    event: Table = {"event": "tool:before", "caller": "claude-code", "dialect": "claude-code", "can": [], "raw": {}}
    event.update(cwd=root, projectDir=root, commands=[], files=[], paths=[], input={})
    if kind == "prompt":
        return {**event, "event": "prompt:submit", "prompt": value}
    if kind in SHELLS:
        event.update(tool="bash", shell=SHELLS[kind], commands=[value], input={"command": value})
    elif kind in FILE_TOOLS:
        path = resolve_path(value, root, os.path.expanduser("~"))
        file = {"path": path, "access": kind, **({"newText": call["text"]} if "text" in call else {})}
        event.update(tool=FILE_TOOLS[kind], files=[file], paths=[path])
    elif kind == "url":
        event.update(tool="web_fetch", input={"url": value})
    elif value.startswith("mcp:"):
        server, _, tool = value.removeprefix("mcp:").partition("/")
        event.update(tool="mcp", mcpServer=server, mcpTool=tool)
    else:
        event.update(tool=value.removeprefix(keys.NATIVE))
    return {"nativeTool": event["tool"], **event}
