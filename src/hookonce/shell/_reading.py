"""Reading a line with the follower of its shell."""

from __future__ import annotations

from hookonce.shell._limits import Budget
from hookonce.shell._walk import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookonce.shell._follower import Follower
    from hookonce.shell._model import Program

_last_read: tuple[object, list[Program]] = (None, [])


def read_programs(script: str, shell: str | None, cwd: str | None, env: Mapping[str, str]) -> list[Program]:
    return follower_of(shell)(Budget(len(script)), []).programs_of(script, cwd or ".", env, follower_of)


def shared_programs(script: str, shell: str | None, cwd: str, env: dict[str, str]) -> list[Program]:
    """`guard`, `secrets` and rules read the same line in turn. They share the result, and never change it."""
    global _last_read
    given, last = (script, shell, cwd, dict(env)), _last_read
    if last[0] != given:
        last = _last_read = given, read_programs(script, shell, cwd, env)
    return last[1]


def follower_of(shell: str | None) -> type[Follower]:
    """Those for Windows load only when a line needs them."""
    if shell not in ("powershell", "cmd"):
        return Walker
    from hookonce.shell._windows import CmdWalker, PowerShellWalker

    return CmdWalker if shell == "cmd" else PowerShellWalker
