"""Checked rules, arranged so that an event meets only those that may hold for it."""

from __future__ import annotations

from hookonce._project.checker import Table

RULES_SECONDS = 30
REFUSING = ("block", "ask")


def book_of(rules: list[Table]) -> Table:
    by_program: dict[str, list[int]] = {}
    others = []
    for place, rule in enumerate(rules):
        names = dict.fromkeys(name for command in rule.get("command", []) for name in command[0].split("|"))
        if not names or any(sign in name for name in names for sign in "*?["):
            others.append(place)
        else:
            for name in names:
                by_program.setdefault(name, []).append(place)
    return {"rules": rules, "by_program": by_program, "others": others}


def rule_hooks(rules: list[Table], is_local: bool) -> dict[str, Table]:
    """The dispatcher runs rules as hooks, one for those that refuse. No table of a person's has a space in its name."""
    hooks = {}
    for name, refuses in (("guarding rules", True), ("advising rules", False)):
        if own := [rule for rule in rules if (rule["action"] in REFUSING) == refuses]:
            events = list(dict.fromkeys(event for rule in own for event in events_of(rule)))
            on_error = "block" if refuses and "tool:before" in events else "approve"
            settings = {"on": events, "tools": [], "timeout": RULES_SECONDS, "on_error": on_error}
            hooks["local " * is_local + name] = {"rules": book_of(own), "refuses": refuses, **settings}
    return hooks


def events_of(rule: Table) -> list[str]:
    if "prompt" in rule:
        return ["prompt:submit"]
    return ["tool:before", "tool:after"] if rule["action"] == "context" else ["tool:before"]
