"""Checked rules, arranged so that an event meets only those that may hold for it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from hookonce._project.checker import Table

RULES_SECONDS = 30
REFUSING = ("block", "ask")


def book_of(rules: list[Table]) -> Table:
    """Each rule is JSON text. Its place is listed under what a call must have for it to hold, or among the `others`."""
    book: Table = {"by_program": {}, "by_start": {}, "by_piece": {}, "others": []}
    for place, rule in enumerate(rules):
        for index, key in dict.fromkeys(_needs_of(rule)):
            book[index].setdefault(key, []).append(place)
        if "command" not in rule and "pieces" not in rule:
            book["others"].append(place)
    return {"rules": [json.dumps(rule, separators=(",", ":")) for rule in rules], **book}


def _needs_of(rule: Table) -> Iterator[tuple[str, str]]:
    """A program's name, the start of one, or a piece of a path."""
    for name in (name for command in rule.get("command", []) for name in command[0].split("|")):
        start = re.split(r"[*?\[]", name)[0]
        yield "by_program" if start == name else "by_start", start
    if "command" not in rule:
        yield from (("by_piece", piece) for piece in rule.get("pieces", []))


def rule_hooks(rules: list[Table], is_local: bool) -> dict[str, Table]:
    """The dispatcher runs rules as hooks, one for those that refuse. No table of a person's has a space in its name."""
    hooks = {}
    for name, refuses in (("guarding rules", True), ("advising rules", False)):
        if own := [rule for rule in rules if (rule["action"] in REFUSING) == refuses]:
            events = list(dict.fromkeys(event for rule in own for event in events_of(rule)))
            on_error = "block" if refuses and "tool:before" in events else "approve"
            settings = {"on": events, "tools": [], "timeout": RULES_SECONDS, "on_error": on_error}
            settings["final"] = any(rule.get("final") for rule in own)
            hooks["local " * is_local + name] = {"rules": book_of(own), "refuses": refuses, **settings}
    return hooks


def events_of(rule: Table) -> list[str]:
    if "prompt" in rule:
        return ["prompt:submit"]
    return ["tool:before", "tool:after"] if rule["action"] == "context" else ["tool:before"]
