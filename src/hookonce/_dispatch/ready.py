"""Running a ready hook, or rules, in the dispatcher's own process."""

from __future__ import annotations

import sys

from hookonce._core.outcome import answered, failed
from hookonce._dispatch.rules import answer_of_rules
from hookonce._sdk.event import HookEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from typing import NoReturn

    from hookonce._project import Hook
    from hookonce._sdk.json_text import Object
else:
    import _signal  # `signal` imports `enum`

# Only a signal stops a regular expression. Without one, a ready hook runs as a function does.
CAN_INTERRUPT = sys.platform != "win32"


class _Late(BaseException):
    """No `except Exception` of a hook's may swallow it."""


def answer_of_ours(table: Object, root: str | None, event: HookEvent) -> tuple[Object | None, Object]:
    """The answer, and the action of each rule that held."""
    if "rules" in table:
        return answer_of_rules(table["rules"], root, event)
    module = __import__(f"hookonce.hooks.{table['use']}", fromlist=["handle"])
    return module.handle(event, table["options"]), {}


def run_ready(hook: Hook, policy: Object, event: Object, seconds: float) -> Object:
    if sys.platform == "win32":
        raise NotImplementedError
    try:
        _signal.signal(_signal.SIGALRM, _interrupt)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
        try:
            answer, rules = answer_of_ours(hook.table, hook.root, HookEvent(event))
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
    except _Late:
        return failed(event, policy, f"did not answer within {round(seconds, 1):g} s")
    except Exception as error:
        return failed(event, policy, f"raised {type(error).__name__}: {error}")
    return {**answered(event, policy, answer or {"action": "approve"}), "rules": rules}


def _interrupt(*_: object) -> NoReturn:
    raise _Late
