"""What the ready hooks need of the machine: a private folder, and running a program within the hook's time."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

LONGEST_OUTPUT = 6000  # some agents drop a context of over 10,000 characters
SHARE_OF_TIME = 0.9


def state_file(name: str) -> str:
    """A path in the person's own folder, which is made if need be."""
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.local/state")
    os.makedirs(os.path.join(base, "hookonce"), mode=0o700, exist_ok=True)
    return os.path.join(base, "hookonce", name)


def project_path(root: str) -> str:
    """PATH, with the project's own programs first."""
    folders = [os.path.join(root, name) for name in (".venv/bin", ".venv/Scripts", "node_modules/.bin")]
    return os.pathsep.join([*filter(os.path.isdir, folders), os.environ.get("PATH", os.defpath)])


def deadline() -> float | None:
    """When programs that start from now on must have ended, so that the hook still answers in time."""
    limit = os.environ.get("HOOKONCE_TIMEOUT", "")
    return time.monotonic() + int(limit) * SHARE_OF_TIME if limit.isdecimal() else None


def run_program(
    command: str | list[str], root: str, end: float | None, env: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Whether it succeeded, and the end of its output. A text goes to the shell, and a list does not."""
    import subprocess
    import tempfile

    # The project's own tests may run hooks, which must not take themselves for this one.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HOOKONCE_")}
    # A file, because a pipe stays open for as long as any server that the program leaves behind.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=root,
            env={**inherited, "PATH": project_path(root), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=end is not None,
        )
        ending = ""
        try:
            process.wait(None if end is None else end - time.monotonic())
        except subprocess.TimeoutExpired:
            ending = "\n(It did not finish in time, and was ended.)"
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/pid", str(process.pid), "/t", "/f"], capture_output=True)
            else:
                os.killpg(process.pid, 9)
        start = output.seek(max(0, output.seek(0, os.SEEK_END) - LONGEST_OUTPUT))
        text = ("…" if start else "") + output.read(LONGEST_OUTPUT).decode(errors="replace").rstrip() + ending
    return process.wait() == 0, text
