"""Running a ready hook, or rules, in the dispatcher's own process."""

from __future__ import annotations

import sys

from hookonce._core.outcome import answered, failed
from hookonce._dispatch.causes import said_in
from hookonce._dispatch.rules import answer_of_rules
from hookonce._project import SetupError, load_hooks, project_of, user_folder
from hookonce._sdk.event import HookEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from typing import NoReturn

    from hookonce._json_text import Object
    from hookonce._project import Hook
else:
    import _signal  # `signal` imports `enum`

# Only a signal stops a regular expression. Without one, a ready hook runs as a function does.
CAN_INTERRUPT = sys.platform != "win32"


class _Late(BaseException):
    """No `except Exception` of a hook's may swallow it."""


def answer_of_ours(
    table: Object, root: str | None, event: HookEvent, left_out: list[str]
) -> tuple[Object | None, list[Object]]:
    """The answer, and what each rule that held has said. A ready hook with rules of its own has `refusals`."""
    if "rules" in table:
        return answer_of_rules(table["rules"], root, event, left_out)
    module = __import__(f"hookonce.hooks.{table['use']}", fromlist=["handle"])
    if not hasattr(module, "refusals"):
        return module.handle(event, table["options"]), []
    more = {"set_up": lambda: _set_up(root, event)} if table["use"] == "lock" else {}
    found = module.refusals(event, table["options"], left_out, **more)
    final = getattr(module, "FINAL_RULES", ())
    held = [{"name": rule, "final": rule in final, **said_in(answer)} for rule, answer in found.items()]
    return next(iter(found.values()), None), held


def _set_up(root: str | None, event: HookEvent) -> tuple[str, list[str]]:
    """The project, and the scripts and rule files that its file and the user's name."""
    project = root or project_of(event.project_dir or ".")
    paths = []
    for folder, is_users in [(user_folder(), True), (project, False)]:
        try:
            file = load_hooks(folder, is_users)
        except SetupError:  # its own entry refuses the call
            continue
        paths += file.named_paths if file else []
    return project, paths


def run_ready(hook: Hook, policy: Object, event: Object, seconds: float, left_out: list[str]) -> Object:
    if sys.platform == "win32":
        raise NotImplementedError
    try:
        _signal.signal(_signal.SIGALRM, _interrupt)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
        try:
            answer, rules = answer_of_ours(hook.table, hook.root, HookEvent(event), left_out)
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
            _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)  # so that a later alarm can have it
    except _Late:
        return failed(event, policy, f"did not answer within {round(seconds, 1):g} s")
    except Exception as error:
        return failed(event, policy, f"raised {type(error).__name__}: {error}")
    return {**answered(event, policy, answer or {"action": "approve"}), "rules": rules}


def _interrupt(*_: object) -> NoReturn:
    raise _Late
