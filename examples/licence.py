"""A function for hookonce.toml: it takes the event, and gives an answer or None."""

from __future__ import annotations

from hookonce import Answer, HookEvent, block, paths


def handle(event: HookEvent) -> Answer | None:
    return block("Leave the licence to the person.") if paths.matching(event, "LICENSE", "write") else None
