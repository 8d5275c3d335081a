"""One hook under one agent, as `list`, `doctor` and the move into the file see it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hookonce._generated.catalog import EVENTS, Agent
from hookonce._install.places import Scope
from hookonce._install.selection import common_events
from hookonce._project import Hook


@dataclass(frozen=True)
class Slot:
    """One entry of a config."""

    file: Path
    event: str
    key: tuple[str | int, ...]
    """Of its handler."""
    matcher: str | None
    handler: dict[str, Any]
    group: dict[str, Any] = field(default_factory=dict, compare=False)
    """The settings of the group around its handler, if it has one."""

    @property
    def command(self) -> str:
        """The one that the agent runs on this system."""
        keys = ["commandWindows", "powershell", "command"] if os.name == "nt" else ["bash", "command"]
        return next((str(self.handler[key]) for key in keys if key in self.handler), "")

    @property
    def texts(self) -> list[str]:
        """Among them is its command, for each system."""
        return [value for value in self.handler.values() if isinstance(value, str)]


@dataclass(frozen=True)
class Installed:
    agent: Agent
    scope: Scope
    name: str
    file: Path
    """The agent's."""
    events: list[str]
    """Native names."""
    settings: dict[str, Any]
    """`command`, native `tools`, `timeout` and `onError`. Empty if they are lost."""
    slots: Sequence[Slot] = ()
    hook: Hook | None = None
    """Its table. None if it is stored as the first release did it."""

    def common_events(self) -> list[str]:
        own = {event for native in self.events for event in common_events(self.agent, native)}
        return [event for event in EVENTS if event in own and (self.hook is None or event in self.hook.events)]
