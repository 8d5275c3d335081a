"""The ready hooks, and the defaults that each has in hookonce.toml."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class ReadyHook:
    summary: str
    events: tuple[str, ...]
    tools: tuple[str, ...] = ()
    """Common names. None at all means every tool."""
    on_error: Literal["approve", "block"] = "approve"
    timeout: int = 30
    """Seconds."""


READY = {
    "guard": ReadyHook(
        "Stop shell commands that destroy work or the machine", ("tool:before",), ("bash", "mcp"), "block"
    ),
    "secrets": ReadyHook(
        "Keep key and .env files from the agent, and mask secrets in output",
        ("tool:before", "tool:after"),
        on_error="block",
    ),
    "lock": ReadyHook(
        "Keep the agent from changing its hooks or switching them off", ("tool:before",), on_error="block"
    ),
    "format": ReadyHook("Format each file after an edit", ("tool:after",), ("write_file", "edit_file"), timeout=60),
    "tests": ReadyHook("Keep the agent working until the tests pass", ("turn:stop",), timeout=600),
    "context": ReadyHook("Add text, files or a command's output to each prompt", ("prompt:submit",)),
    "rewrite": ReadyHook("Run one program in place of another", ("tool:before",), ("bash",)),
    "audit": ReadyHook(
        "Log what the agent does to a private file",
        ("session:start", "prompt:submit", "tool:before", "tool:after", "agent:stop", "turn:stop", "session:stop"),
    ),
    "notify": ReadyHook("Show a desktop notification when the agent stops or waits", ("turn:stop", "notification")),
}


def validate_options(name: str, options: dict[str, Any]) -> None:
    """Raises ValueError if the hook would refuse these options at every event."""
    hook = importlib.import_module(f"hookonce.hooks.{name}")
    if hasattr(hook, "validate"):
        hook.validate(options)
