"""What the suite must know to run one agent. Each file in live/agents/ fills this in."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hookonce._live.recipe import Recipe, with_settings
from live.inside.model import URL

Json = dict[str, Any]

# Inside the sandbox.
HOME = "/home/dev"
PROJECT = f"{HOME}/project"
PYTHON = "/opt/probe/bin/python"
MCP_SERVER = {"command": PYTHON, "args": ["/opt/suite/live/inside/mcp_server.py"]}
PERSON = [PYTHON, "/opt/suite/live/inside/person.py"]

Permissions = Literal["open", "refusing", "consenting", "forbidden"]
"""How a shell command fares without a hook.

open: it runs unasked. refusing: a prompt is due, and nobody says yes. consenting: a prompt is due, and is
answered yes. forbidden: a rule of the user's denies it.
"""

Lack = Literal["output", "mcp server", "subagent hooks", "subagent marks", "second stop", "headless stop", "patience"]
"""What an agent's hooks do not get.

second stop: the one after `keep_working`. headless stop: a way to refuse a stop in a headless run. patience: the time
to finish at `tool:after`.
"""


@dataclass(frozen=True)
class Setting:
    """What one run asks of the agent."""

    hooks: list[str]
    """Commands to register."""
    events: list[str]
    """The native events to register them for."""
    permissions: Permissions
    tool: str
    """The kind of call that the model makes: a key of `Agent.calls`, or `shell`."""


@dataclass(frozen=True)
class Launch:
    commands: list[list[str]]
    """Run in turn, in the project."""
    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, Json | str] = field(default_factory=dict)
    """By path from HOME. Objects are written as JSON."""
    side_replies: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Agent:
    dialect: str
    """Its id in agents/*.toml, which also pins the version."""
    package: str
    """`npm:NAME` or `pypi:NAME`, from the agent's makers."""
    launch: Callable[[Setting], Launch]
    shell: Callable[[str, Permissions], Json]
    """The model's call that runs a command."""
    calls: dict[str, list[Json]]
    """The model's calls for each other tool that the agent has. live/scenarios.py says what each must do."""
    oldest_python: tuple[int, int] = (3, 0)
    permissions: tuple[Permissions, ...] = ("open", "refusing")
    subagent_end: Json | None = None
    """The call with which a subagent finishes, if plain text does not."""
    unregistered: tuple[str, ...] = ()
    """Native events of the data that this config must not name."""
    triggers: dict[str, str] = field(default_factory=dict)
    """The tool that brings about a native event, or a template's `when`, if a shell command does not."""
    missing: dict[str, str] = field(default_factory=dict)
    """Events of the common sequence that this agent does not fire in such a run, and why."""
    overtake_start: tuple[str, ...] = ()
    """Events of the common sequence that can come before its hook for the session's start has ended."""
    lacks: tuple[Lack, ...] = ()
    block_ends_run: bool = False
    refuses_before_hooks: bool = False
    """A call that lacks permission never comes to a hook."""
    skip_prompt_lifts_deny_rules: bool = False
    allow_cancels_deny: bool = False
    """One hook's allow can cancel another's plain deny, both in Claude Code's form."""
    runs_claude_hooks: bool = False
    """It also runs the hooks in the project's .claude/settings.json."""
    is_slow: bool = False
    """A run takes so long that CI leaves it out."""
    shows_notices: bool = False
    """A headless run prints them."""


def call(name: str, args: Json | str, **more: str) -> Json:
    return {"name": name, "args": args, **more}


def nested_hooks(setting: Setting) -> Json:
    """The layout that Claude Code introduced."""
    group = {"hooks": [{"type": "command", "command": hook} for hook in setting.hooks]}
    return {"hooks": {event: [group] for event in setting.events if setting.hooks}}


def hookonce_install(caller: str, *arguments: str) -> list[str]:
    """The real installer, as a command for the sandbox. It grants no trust: the agent's `launch` does."""
    return [PYTHON, "-m", "hookonce", "install", "--agent", caller, *arguments]


def installing(caller: str, setting: Setting, *options: str) -> list[list[str]]:
    """The commands that register a run's hooks for every event, for an agent that needs a bridge."""
    options = ("--user", "--on", "all", *options)
    return [hookonce_install(caller, *options, "--", *shlex.split(hook)) for hook in setting.hooks]


def recipe_of(caller: str) -> Recipe:
    return Recipe(caller, URL, HOME, PROJECT, [PYTHON, "-m", "hookonce"])


def started(
    recipe: Recipe,
    commands: list[list[str]],
    env: Mapping[str, str] = {},
    files: Mapping[str, Json | str] = {},
    side_replies: Sequence[Json] = (),
) -> Launch:
    """With the recipe's environment and settings, and these on top."""
    texts = {name: with_settings(name, None, each).decode() for name, each in recipe.files.items()}
    for name, each in files.items():
        texts[name] = (
            each if isinstance(each, str) else with_settings(name, texts.get(name, "").encode(), each).decode()
        )
    return Launch(commands, {**recipe.env, **env}, dict(texts), list(side_replies))
