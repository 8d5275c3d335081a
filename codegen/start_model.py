"""The format of `[start]` in agents/*.toml: how the agent is run against the scripted model, with no login.

`doctor --live` and the live suite both start from it. Any text may use `$url` (the model's), `$prompt`, `$home` and
`$project`. Together, the keys must turn off the agent's telemetry, its updates and its use of the system's keychain.
"""

from __future__ import annotations

from typing import Any, Literal, Optional

from codegen.model_base import Table


class Start(Table):
    arguments: list[str] = []
    """For every run."""
    headless: list[str]
    """Added to give it one prompt, and to have it run every command unasked, with no sandbox program."""
    before: list[list[str]] = []
    """The arguments of earlier runs, which set it up."""
    env: dict[str, str] = {}
    files: dict[str, dict[str, Any]] = {}
    """Its settings, by path from the home folder."""
    shell: dict[str, Any]
    """The model's reply that runs `$command`."""
    side_mark: Optional[str] = None
    """Text that marks a request with tools as a side job."""
    offers_tools: bool = True
    """If not, it reads calls out of the model's text, and only `side_mark` tells a side job."""
    managed: list[str] = []
    """Its files of managed settings, on any system, with wildcards. A throwaway home cannot hide them."""
    managed_keys: list[str] = []
    """Likewise in Windows's registry, for the machine or the user."""
    not_on: dict[Literal["macos", "windows"], str] = {}
    """Why it is not started on a system."""
