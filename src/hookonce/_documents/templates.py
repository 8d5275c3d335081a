"""Filling the `$names` in the agents' data. What goes in is never read again, so it stays text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any


def filled_in(template: Any, values: Mapping[str, Any]) -> Any:
    """A name that stands alone keeps its value's type, and a key whose value is None is left out."""
    if isinstance(template, dict):
        return {key: value for key, item in template.items() if (value := filled_in(item, values)) is not None}
    if isinstance(template, list):
        return [filled_in(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if template in values:
        return values[template]
    return re.sub(r"\$[a-z]+", lambda name: str(values.get(name[0], name[0])), template)
