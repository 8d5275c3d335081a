"""`guard`, `secrets` and rules read the same line in turn. They share the result, and never change it."""

from __future__ import annotations

from hookonce.shell._limits import Budget
from hookonce.shell._walk import follower_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

_last_read: tuple[object, list[Program]] = (None, [])


def shared_programs(script: str, shell: str | None, cwd: str, env: dict[str, str]) -> list[Program]:
    global _last_read
    given, last = (script, shell, cwd, dict(env)), _last_read
    if last[0] != given:
        last = _last_read = given, follower_of(shell)(Budget(len(script)), []).programs_of(script, cwd or ".", env)
    return last[1]
