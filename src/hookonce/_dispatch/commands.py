"""Telling a program's words apart: which is its interpreter, and which its script."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce._project import Hook

INTERPRETERS = {
    **{suffix: ["node"] for suffix in (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")},
    ".sh": ["bash"],
    ".bash": ["bash"],
    ".ps1": ["pwsh", "-File"],
}
# In a hook's `program`, these stand for the Python that the launcher has found.
OUR_PYTHON = ("python3", "python")


def is_python(program: str) -> bool:
    return os.path.basename(program).lower().removesuffix(".exe").rstrip("0123456789.") in ("python", "pypy", "py")


def is_interpreter(program: str) -> bool:
    return is_python(program) or os.path.basename(program).removesuffix(".exe") in ("node", "bun", "bash", "sh", "zsh")


def is_python_flag(word: str) -> bool:
    return word.startswith("-") and word[1:] != "" and word[1:].strip("uBEIOPsS") == ""


def is_script(word: str) -> bool:
    is_plain = not word.startswith("-") and not set(word) & set("\n;|")
    return is_plain and os.path.splitext(word)[1] in (".py", *INTERPRETERS)


def script_of(command: Sequence[str]) -> str | None:
    """The file that an interpreter is to run. Without it Python exits with 2, which reads as a block.

    A hook whose script is missing is not started, so in doubt there is none.
    """
    if is_python(command[0]):
        word = next((word for word in command[1:] if not is_python_flag(word)), "-")
        return None if word.startswith("-") else word
    is_uv = list(command[:2]) == ["uv", "run"]
    word = next((word for word in command[1 + is_uv :] if not (is_uv and word == "--script")), "-")
    return word if (is_uv or is_interpreter(command[0])) and is_script(word) else None


def with_interpreter(command: list[str]) -> list[str]:
    """A script needs no run bit, which a file that was first committed on Windows lacks."""
    program = command[0]
    is_runnable = sys.platform != "win32" and os.sep in program and os.access(program, os.X_OK)
    if is_runnable or not os.path.isfile(program):
        return command
    suffix = os.path.splitext(program)[1]
    if suffix == ".ps1" and sys.platform == "win32":
        return [*_windows_powershell(), *command]
    words = shebang_of(program) if os.path.dirname(program) else []
    if suffix == ".py" and (not words or is_python(words[0])):
        return [sys.executable, *command]
    if suffix in INTERPRETERS:
        return [*INTERPRETERS[suffix], *command]
    if words and sys.platform == "win32" and words[0].startswith("/"):
        words[0] = os.path.basename(words[0])
    return [*([sys.executable, *words[1:]] if words and words[0] in OUR_PYTHON else words), *command]


def shebang_of(script: str) -> list[str]:
    """The words of its `#!` line, without `env`."""
    try:
        with open(script, "rb") as file:
            line = file.readline(1000).decode()
        if not line.startswith("#!"):
            return []
        import shlex

        words = shlex.split(line[2:])
    except (OSError, ValueError):
        return []
    if words and os.path.basename(words[0]) == "env":
        return [word for word in words[1:] if word != "-S"]
    return words


def _windows_powershell() -> list[str]:
    """Windows comes with only the old one, which by default runs no script."""
    from hookonce._process.lookup import which

    return [which("pwsh") or "powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]


def argv_of(hook: Hook, program: list[str]) -> list[str]:
    """The user's paths start at `~` or at their file, never in the project in which the hook happens to run."""
    words = list(program)
    if hook.is_users:
        words = [os.path.expanduser(word) if word.startswith("~/") else word for word in words]
        for at, word in enumerate(words):
            if word == script_of(words) or (at == 0 and (os.path.dirname(word) or is_script(word))):
                words[at] = os.path.join(hook.folder, word)
    is_gone = is_python(words[0]) and os.path.dirname(words[0]) and not os.path.exists(words[0])
    return [sys.executable, *words[1:]] if words[0] in OUR_PYTHON or is_gone else with_interpreter(words)
