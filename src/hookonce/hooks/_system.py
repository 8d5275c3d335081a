"""What the ready hooks need of the machine: finding a program, and running it within the hook's time."""

from __future__ import annotations

import os
import sys
import time

from hookonce.paths._checkouts import checkout_around, in_main_checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookonce._process.finished import Finished

LONGEST_OUTPUT = 6000  # some agents drop a context of over 10,000 characters
SHARE_OF_TIME = 0.9
PYTHON_PROGRAMS = (".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts")
NODE_PROGRAMS = ("node_modules/.bin",)


def folders_of(folder: str, root: str) -> list[str]:
    """Those whose settings and programs apply in `folder`, nearest first: up to its checkout's top, or to `root`."""
    top, folders = checkout_around(folder) or root, [folder]
    while len(folders[-1]) > len(top) and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    return folders


def program_folders(folder: str, root: str, names: tuple[str, ...]) -> list[str]:
    """Nearest first. Nothing is installed in a new worktree, so the main checkout's follow."""
    own = folders_of(folder, root)
    main = in_main_checkout(own[-1])
    borrowed = [main + each[len(own[-1]) :] for each in own] if main else []
    places = [os.path.join(each, name) for each in own + borrowed for name in names]
    return list(filter(os.path.isdir, places))


def project_path(root: str, folder: str | None = None) -> str:
    """PATH in the root or in a package's folder, with the project's own programs first."""
    folders = program_folders(folder or root, root, PYTHON_PROGRAMS + NODE_PROGRAMS)
    # On Windows people write `gradlew` for `./gradlew`. Last, so that such a file replaces no installed program.
    last = [os.curdir, root] if sys.platform == "win32" else []
    return os.pathsep.join([*folders, os.environ.get("PATH", os.defpath), *last])


def deadline() -> float | None:
    """When programs that start from now on must have ended, so that the hook still answers in time."""
    limit = os.environ.get("HOOKONCE_TIMEOUT", "")
    return time.monotonic() + int(limit) * SHARE_OF_TIME if limit.isdecimal() else None


def run_program(
    command: str | list[str], root: str, end: float | None, env: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Whether it succeeded, and the end of its output. A text goes to the shell, and a list does not."""
    done = run_to_end(command, root, end, env)
    return done.code == 0, end_of_output(done)


def run_to_end(
    command: str | list[str],
    folder: str,
    end: float | None,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = None,
) -> Finished:
    """Its stdout joins its stderr, unless it is given a `stdin`, to which stdout is the answer."""
    from hookonce._process.child import run_child, shell_command

    # The project's own tests may run hooks, which must not take themselves for this one.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HOOKONCE_")}
    if sys.platform == "win32":  # A Python would print in the code page, or fail to.
        inherited.setdefault("PYTHONIOENCODING", "utf-8")
    return run_child(
        shell_command(command) if isinstance(command, str) else command,
        stdin or b"",
        {**inherited, "PATH": project_path(folder), **(env or {})},
        None if end is None else end - time.monotonic(),
        cwd=folder,
        is_merged=stdin is None,
    )


def end_of_output(done: Finished) -> str:
    output = done.stderr.replace("\r\n", "\n")
    text = output[-LONGEST_OUTPUT:].rstrip()
    if len(output) > LONGEST_OUTPUT:
        text = f"(Only the last {LONGEST_OUTPUT:,} characters are shown.)\n…{text}"
    return text + ("\n(It did not finish in time, and was ended.)" if done.fault else "")
