"""What a command line runs, told from its text alone.

for program in programs("cd /srv && sudo rm -fr data"):
    print(program.name, program.argv, program.folder, program.unknown)
"""

from __future__ import annotations

from hookonce.shell._inline_code import inline_scripts  # noqa: F401 (so that it is linked, and costs no import)
from hookonce.shell._model import Gap, Options, Program, Redirect, Word
from hookonce.shell._reading import read_programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

__all__ = ["Gap", "Options", "Program", "Redirect", "Word", "programs"]


def programs(
    script: str, shell: str | None = None, *, cwd: str | None = None, env: Mapping[str, str] | None = None
) -> list[Program]:
    """Each simple command that a script may run. A wrapper comes before what it starts.

    `shell` is `event.shell`: "powershell", "cmd", or anything else for Bash and POSIX shells.
    `cwd` is where the script starts, and `env` has the variables to take as known.
    Nothing is run or read, and no text raises: what cannot be told is a program whose `unknown` says why.
    """
    return read_programs(script, shell, cwd, env or {})
