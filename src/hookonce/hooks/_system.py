"""What the ready hooks need of the machine: finding a program, and running it within the hook's time."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

LONGEST_OUTPUT = 6000  # some agents drop a context of over 10,000 characters
SHARE_OF_TIME = 0.9


def project_path(root: str) -> str:
    """PATH, with the project's own programs first."""
    folders = [os.path.join(root, name) for name in (".venv/bin", ".venv/Scripts", "node_modules/.bin")]
    # On Windows people write `gradlew` for `./gradlew`. Last, so that such a file replaces no installed program.
    last = [os.curdir, root] if sys.platform == "win32" else []
    return os.pathsep.join([*filter(os.path.isdir, folders), os.environ.get("PATH", os.defpath), *last])


def which(name: str, search_path: str | None = None) -> str | None:
    """As `shutil.which`, which on Windows would look in the current folder first."""
    if sys.platform == "win32":
        from hookonce._process.windows_commands import find_program

        try:
            return find_program(name, os.environ.get("PATH", "") if search_path is None else search_path, None)
        except OSError:
            return None
    import shutil

    return shutil.which(name, path=search_path)


def deadline() -> float | None:
    """When programs that start from now on must have ended, so that the hook still answers in time."""
    limit = os.environ.get("HOOKONCE_TIMEOUT", "")
    return time.monotonic() + int(limit) * SHARE_OF_TIME if limit.isdecimal() else None


def run_program(
    command: str | list[str], root: str, end: float | None, env: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Whether it succeeded, and the end of its output. A text goes to the shell, and a list does not."""
    from hookonce._process.child import run_child, shell_command

    # The project's own tests may run hooks, which must not take themselves for this one.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HOOKONCE_")}
    if sys.platform == "win32":  # A Python would print in the code page, or fail to.
        inherited.setdefault("PYTHONIOENCODING", "utf-8")
    done = run_child(
        shell_command(command) if isinstance(command, str) else command,
        b"",
        {**inherited, "PATH": project_path(root), **(env or {})},
        None if end is None else end - time.monotonic(),
        cwd=root,
        is_merged=True,
    )
    output = done.stderr.replace("\r\n", "\n")
    text = "…" * (len(output) > LONGEST_OUTPUT) + output[-LONGEST_OUTPUT:].rstrip()
    return done.code == 0, text + ("\n(It did not finish in time, and was ended.)" if done.fault else "")
