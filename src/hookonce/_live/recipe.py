"""An agent's `[start]`, filled in for one run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hookonce._documents import Document
from hookonce._documents.templates import filled_in
from hookonce._generated.catalog import AGENTS
from hookonce._generated.starts import STARTS
from hookonce._live.apis import Json
from hookonce._live.model import PROMPT


class Recipe:
    def __init__(self, agent: str, url: str, home: str, project: str, hookonce: Sequence[str]) -> None:
        """`hookonce` is the command that starts ours, for an agent that it must launch."""
        start = filled_in(STARTS[agent], {"$url": url, "$home": home, "$project": project, "$prompt": PROMPT})
        bridge, program = AGENTS[agent].bridge, str(AGENTS[agent].config.program)
        words = [*hookonce, "launch", agent] if bridge and bridge.launched else [program]
        self.command: list[str] = [*words, *start["arguments"]]
        self.headless: list[str] = [*self.command, *start["headless"]]
        self.before: list[list[str]] = [[program, *each] for each in start["before"]]
        self.env: dict[str, str] = start["env"]
        self.files: dict[str, Json] = start["files"]
        self.side_mark: str | None = start.get("side_mark")
        self.offers_tools: bool = start["offers_tools"]
        self._shell = STARTS[agent]["shell"]

    def shell(self, command: str) -> Json:
        reply: Json = filled_in(self._shell, {"$command": command})
        return reply


def with_settings(name: str, content: bytes | None, settings: Mapping[str, Any]) -> bytes:
    """The file of this name, with these added to what it has."""
    document = Document(Path(name), content)

    def add(key: list[str], value: Any) -> None:
        if isinstance(value, dict) and isinstance(document.get(key), dict):
            for step, item in value.items():
                add([*key, step], item)
        else:
            document.put(key, value)

    add([], dict(settings))
    return document.content()
