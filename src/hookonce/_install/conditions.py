"""Which answers hold only for some calls. The docs' generator uses this too, so it needs no generated catalog."""

from __future__ import annotations

from typing import Any


def is_conditional(table: dict[str, Any], native: str, event: str, action: str) -> bool:
    """Whether some variant of the event has no template for the action that always applies."""
    return any(
        all("when" in table["templates"][name] for name in variant.get("answers", {}).get(action, []))
        for variant in table["events"][native]
        if variant["event"] == event
    )
