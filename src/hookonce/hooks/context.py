"""Add text to the model's context with each prompt.

Usage: python -m hookonce.hooks.context [OPTIONS]

  --text TEXT    this text
  --file PATH    this file, from the project's root, as it is now
  --run COMMAND  what this shell command prints, run in the project

Each may be repeated. With none, it adds the date, the git branch and the changed files.
"""

from __future__ import annotations

import os
import time

from hookonce import approve, context, paths
from hookonce.hooks._options import run_with_options
from hookonce.hooks._system import LONGEST_OUTPUT, deadline, end_of_output, run_program, run_to_end
from hookonce.paths._checkouts import checkout_around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--text": [], "--file": [], "--run": []}
GIT_STATUS = "git --no-optional-locks status --short --branch"


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event not in ("prompt:submit", "session:start", "agent:start"):
        return None
    root, end = paths.project_root(event), deadline()
    parts, problems = list(options["--text"]), []
    commands = options["--run"]
    if not any(options.values()):
        parts.append(f"Today is {time.strftime('%Y-%m-%d')}.")
        commands = [GIT_STATUS] if checkout_around(root) else []
    for name in options["--file"]:
        try:
            with open(_file(name, root), encoding="utf-8-sig", errors="replace") as file:
                parts.append(file.read().strip())
        except OSError as error:
            problems.append(f"The context lacks {name}: {error.strerror}")
    for command in commands:
        succeeded, output = _git_status(root, end) if command == GIT_STATUS else run_program(command, root, end)
        if not succeeded:
            problems.append(f"The context lacks `{command}`, which failed: {output}")
        elif output:
            parts.append(f"$ {command}\n{output}")
    text, notice = "\n\n".join(filter(None, parts)), "\n".join(problems) or None
    return context(text, notice=notice) if text else approve(notice=notice)


def _file(name: str, root: str) -> str:
    """A worktree lacks the files that git ignores, such as personal notes."""
    own = paths.resolve(name, root)
    main = None if os.path.exists(own) else paths.main_root(root)
    return paths.resolve(name, main) if main else own


def _git_status(root: str, end: float | None) -> tuple[bool, str]:
    """Of a long one the start, which names the branch."""
    done = run_to_end(GIT_STATUS, root, end, stdin=b"")
    if done.code != 0:
        return False, end_of_output(done)
    status = done.stdout.rstrip()
    if len(status) <= LONGEST_OUTPUT:
        return True, status
    shown = status[:LONGEST_OUTPUT].rpartition("\n")[0]
    left_out = status.count("\n", len(shown))
    return True, f"{shown}\n(And {left_out:,} more.)"


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
