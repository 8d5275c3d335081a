"""A command as `install` stores it, and the name that it has had since the first release."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from hookonce._dispatch.commands import is_interpreter, is_python, is_python_flag, is_script, script_of
from hookonce._install.command import runnable
from hookonce._install.places import Scope

READY_PACKAGE = "hookonce.hooks."
READY_START = "from hookonce.hooks import start; start({!r})"
NAME = r"[A-Za-z0-9_.-]+-[0-9a-f]{6}"


def stored_command(words: Sequence[str], scope: Scope) -> list[str]:
    """COMMAND with its interpreter, and with paths that hold wherever the agent is started."""
    argv = runnable(words)
    program, *arguments = _relocated(argv, scope)
    return [f"./{program}" if "/" not in program and os.path.dirname(argv[0]) else program, *arguments]


def name_of(words: Sequence[str], scope: Scope) -> str:
    """The same on every machine, whichever interpreter is named and wherever in the project it was typed."""
    words = _relocated(words, scope)
    if module := module_of(words):
        # A ready hook is one hook whatever its options, so that installing it again changes them.
        words = [module] if module.startswith(READY_PACKAGE) else words[words.index("-m") + 1 :]
    elif len(words) > 1 and is_interpreter(words[0]) and not words[1].startswith("-"):
        words = words[1:]
    return _name_of_words([word.removeprefix("./") for word in words])


def ready_hook_name(ready: str) -> str:
    return _name_of_words([READY_PACKAGE + ready])


def _name_of_words(words: list[str]) -> str:
    label = Path(next(filter(is_script, words), words[0])).name.removeprefix(READY_PACKAGE)
    digest = hashlib.sha256(json.dumps(words).encode()).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '_', label)[:40].lstrip('.-') or 'hook'}-{digest}"


def module_of(command: Sequence[str]) -> str | None:
    """The module that Python is to run: after `-m`, or a ready hook as it is installed."""
    flag, value, *_ = [*(word for word in command[1:] if not is_python_flag(word)), "", ""]
    ready = value.partition("'")[2].partition("'")[0]
    if is_python(command[0]) and flag == "-c" and value == READY_START.format(ready):
        return READY_PACKAGE + ready
    return value if is_python(command[0]) and flag == "-m" and value else None


def _script_among(command: Sequence[str]) -> str | None:
    if run_options_at(command) and "--" in command[:-1]:
        child = command[command.index("--") + 1 :]
        return child[0] if child[0].endswith(".py") else script_of(child)
    return script_of(command)


def run_options_at(command: Sequence[str]) -> int | None:
    """Where the options of `hookonce run` start, if it is that."""
    at = (
        command.index("-m") + 2 if module_of(command) == "hookonce" else 1 if Path(command[0]).stem == "hookonce" else 0
    )
    return at + 1 if at and list(command[at : at + 1]) == ["run"] else None


def _relocated(words: Sequence[str], scope: Scope) -> list[str]:
    """A word counts as a path if it names a file, or has a slash and names anything. A bare program never does."""
    placed = []
    has_own_options = (module_of(words) or "").startswith(READY_PACKAGE)
    for position, word in enumerate(words):
        has_slash = os.path.dirname(word) != ""
        is_started = is_script(word) and (position == 0 or word == _script_among(words))
        is_path = has_slash if position == 0 else os.path.exists(word) if has_slash else os.path.isfile(word)
        is_moved = (is_path or is_started) and not (has_own_options and position > 0)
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
