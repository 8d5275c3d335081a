"""Putting values into the `<<slots>>` of a sample payload. What goes in is never read again, so it stays text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from hookonce._core.values import unpacked

SLOT = re.compile(r"<<([a-z]+)>>")


def with_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    """The value with each text, number or boolean changed, also in JSON that a text holds."""
    if isinstance(value, dict):
        return {key: with_leaves(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_leaves(item, change) for item in value]
    inner = unpacked(value)
    if inner is value:
        return change(value)
    changed = with_leaves(inner, change)
    return value if json.dumps(changed) == json.dumps(inner) else json.dumps(changed, ensure_ascii=False)


def _marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.removesuffix("\n").split("\n"))


def filled(sample: Any, given: Mapping[str, Any]) -> Any:
    head = (
        f"Update File: {given.get('path')}\n@@\n{_marked('-', given['old'])}"
        if "old" in given
        else f"Add File: {given.get('path')}\n"
    )
    patch = f"*** Begin Patch\n*** {head}{_marked('+', given.get('content', ''))}*** End Patch\n"
    values = {
        "patch": patch,
        "packed": json.dumps(given.get("arguments")),
        "count": int(given.get("again", 0)),
        **given,
    }

    def fill(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if whole := SLOT.fullmatch(value):
            return values.get(whole[1], value)
        return SLOT.sub(lambda slot: str(values.get(slot[1], slot[0])), value)

    return with_leaves(sample, fill)
