"""A hook as the person asks for it, and as it is found installed."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookonce._generated.catalog import EVENTS, Agent
from hookonce._install.command import INTERPRETERS, is_interpreter, is_python, isolated_python, runnable
from hookonce._install.places import Scope
from hookonce._install.selection import common_events

MAIN_EVENTS = EVENTS[:8]
USUAL_TIMEOUT = 60
READY_PACKAGE = "hookonce.hooks."
READY_START = "from hookonce.hooks import start; start({!r})"
PYTHON_FLAG = "-[uBEIOPsS]+"
NAME = r"[A-Za-z0-9_.-]+-[0-9a-f]{6}"


@dataclass(frozen=True)
class Hook:
    name: str
    command: list[str]
    """In a project, its paths are relative to the root, where it starts."""
    events: list[str]
    tools: list[str]
    """Common names. None at all means every tool."""
    timeout: int
    on_error: str


@dataclass(frozen=True)
class Slot:
    """One entry of a config."""

    file: Path
    event: str
    key: tuple[str | int, ...]
    """Of its handler."""
    matcher: str | None
    handler: dict[str, Any]


@dataclass(frozen=True)
class Installed:
    agent: Agent
    scope: Scope
    name: str
    file: Path
    events: list[str]
    """Native names."""
    settings: dict[str, Any]
    """As stored: `command`, `tools`, `timeout` and `onError`. Empty if they are lost."""
    slots: Sequence[Slot] = ()

    def common_events(self) -> list[str]:
        own = {event for native in self.events for event in common_events(self.agent, native)}
        return [event for event in EVENTS if event in own]


def stored_settings(hook: Hook, tools: list[str], timeout: int) -> dict[str, Any]:
    return {"name": hook.name, "command": hook.command, "tools": tools, "timeout": timeout, "onError": hook.on_error}


def is_argv(command: object) -> bool:
    return isinstance(command, list) and command != [] and all(isinstance(word, str) for word in command)


def stored_command(words: Sequence[str], scope: Scope) -> list[str]:
    """COMMAND with its interpreter, and with paths that hold wherever the agent is started."""
    argv = runnable(words)
    program, *arguments = _relocated(argv, scope)
    return [f"./{program}" if "/" not in program and os.path.dirname(argv[0]) else program, *arguments]


def with_policy(command: list[str], on_error: str) -> list[str]:
    """`hookonce run` answers for a crashed child itself, and would approve unless it is told."""
    at = _run_options_at(command)
    return [*command[:at], "--on-error", on_error, *command[at:]] if at and on_error == "block" else command


def name_of(words: Sequence[str], scope: Scope) -> str:
    """The same on every machine, whichever interpreter is named and wherever in the project it was typed."""
    words = _relocated(words, scope)
    if module := module_of(words):
        # A ready hook is one hook whatever its options, so that installing it again changes them.
        words = [module] if module.startswith(READY_PACKAGE) else words[words.index("-m") + 1 :]
    elif len(words) > 1 and is_interpreter(words[0]) and not words[1].startswith("-"):
        words = words[1:]
    words = [word.removeprefix("./") for word in words]
    label = Path(next(filter(_is_script, words), words[0])).name.removeprefix(READY_PACKAGE)
    digest = hashlib.sha256(json.dumps(words).encode()).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '_', label)[:40].lstrip('.-') or 'hook'}-{digest}"


def ready_command(name: str, options: Sequence[str]) -> list[str]:
    return [*isolated_python(), "-c", READY_START.format(name), *options]


def module_of(command: Sequence[str]) -> str | None:
    """The module that Python is to run: after `-m`, or a ready hook as it is installed."""
    flag, value, *_ = [*(word for word in command[1:] if not re.fullmatch(PYTHON_FLAG, word)), "", ""]
    ready = value.partition("'")[2].partition("'")[0]
    if is_python(command[0]) and flag == "-c" and value == READY_START.format(ready):
        return READY_PACKAGE + ready
    return value if is_python(command[0]) and flag == "-m" and value else None


def script_of(command: Sequence[str]) -> str | None:
    """The file that an interpreter is to run. Without it Python exits with 2, which reads as a block.

    A hook whose script is missing is not started, so in doubt there is none.
    """
    if _run_options_at(command) and "--" in command[:-1]:
        child = command[command.index("--") + 1 :]
        return child[0] if child[0].endswith(".py") else script_of(child)
    is_uv = list(command[:2]) == ["uv", "run"]
    plain_flag = "--script" if is_uv else PYTHON_FLAG if is_python(command[0]) else "(?!)"
    word = next((word for word in command[1 + is_uv :] if not re.fullmatch(plain_flag, word)), "-")
    if is_python(command[0]) and not word.startswith("-"):
        return word
    return word if (is_uv or is_interpreter(command[0])) and _is_script(word) else None


def _run_options_at(command: Sequence[str]) -> int | None:
    """Where the options of `hookonce run` start, if it is that."""
    at = (
        command.index("-m") + 2 if module_of(command) == "hookonce" else 1 if Path(command[0]).stem == "hookonce" else 0
    )
    return at + 1 if at and list(command[at : at + 1]) == ["run"] else None


def _is_script(word: str) -> bool:
    return Path(word).suffix in (".py", *INTERPRETERS) and not word.startswith("-") and not re.search(r"[\n;|]", word)


def _relocated(words: Sequence[str], scope: Scope) -> list[str]:
    """A word counts as a path if it names a file, or has a slash and names anything. A bare program never does."""
    placed = []
    has_own_options = (module_of(words) or "").startswith(READY_PACKAGE)
    for position, word in enumerate(words):
        has_slash = os.path.dirname(word) != ""
        is_script = _is_script(word) and (position == 0 or word == script_of(words))
        is_path = has_slash if position == 0 else os.path.exists(word) if has_slash else os.path.isfile(word)
        is_moved = (is_path or is_script) and not (has_own_options and position > 0)
        placed.append(_placed(word, scope) if is_moved else word)
    return placed


def _placed(word: str, scope: Scope) -> str:
    if scope.is_project and not os.path.isabs(word) and Path.cwd() == scope.root:
        return word.replace(os.sep, "/")
    # The last step stays as it is: a virtual environment's Python is a symlink.
    path = Path(os.path.abspath(word))
    for spelling in (path, path.parent.resolve() / path.name) if scope.is_project else ():
        if spelling.is_relative_to(scope.root):
            relative = spelling.relative_to(scope.root).as_posix()
            return f"./{relative}" if word.startswith("./") or relative.startswith("-") else relative
    if os.path.isabs(word):
        return word.replace(os.sep, "/")
    # A folder beside the project is more likely to be beside its clone too, than at the same absolute path.
    return Path(os.path.relpath(path, scope.root)).as_posix() if scope.is_project else path.as_posix()
