"""Entries and start scripts as the first release stored them: one of each for every hook."""

from __future__ import annotations

import json
import re
from typing import Any

from hookonce._install.names import NAME
from hookonce._project.first_lists import USUAL_SETTINGS, is_whole

HEADER = re.compile(rb"^# hookonce 1 (\{.*\})\r?$", re.MULTILINE)
ENTRY = re.compile(rf"hookonce/({NAME})\.sh\b")


def name_in(command: object) -> str | None:
    """The hook that such an entry starts."""
    found = ENTRY.search(command) if isinstance(command, str) and command.startswith("sh -c ") else None
    return found[1] if found else None


def settings_in(script: bytes | None) -> dict[str, Any]:
    found = HEADER.search(script or b"")
    try:
        settings: dict[str, Any] = json.loads(found[1]) if found else {}
    except ValueError:
        return {}
    return {**USUAL_SETTINGS, **settings} if is_whole({**settings, "events": []}) else {}
