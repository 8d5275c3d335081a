"""What a function's child and a program have in common."""

from __future__ import annotations

import os

from hookonce._core.facts import FACTS_VARIABLE
from hookonce._core.outcome import BLOCKING_EXIT, child_outcome, failed
from hookonce._process.streams import write_aside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
    from hookonce._process.finished import Finished


def hook_environment(runtime: str | None) -> dict[str, str]:
    """The one line of the trace is the dispatcher's. A Python among the children imports hookonce from `runtime`."""
    env = {name: value for name, value in os.environ.items() if name not in ("HOOKONCE_TRACE", FACTS_VARIABLE)}
    if runtime is not None:
        env["PYTHONPATH"] = os.pathsep.join([runtime, *filter(None, [env.get("PYTHONPATH")])])
    return env


def ending_of(done: Finished) -> Object:
    """As the core takes it. What the child said on stderr is passed on, unless it is the reason of its block."""
    if done.code != BLOCKING_EXIT:
        write_aside(done.stderr)
    return {"stdout": done.stdout.lstrip("\ufeff"), "stderr": done.stderr, "code": done.code, "fault": done.fault}


def outcome_of_record(event: Object, policy: Object, record: Object, ended: Object) -> Object:
    """From what one of our SDKs says of its own answer. Its own `on_error` may be stricter than the file's."""
    if record.get("error") is not None:
        on_error = "block" if record["response"].get("applied") == "block" else policy["on_error"]
        cause = str(record["error"])
        told = cause.removeprefix("the hook ") if cause.startswith("the hook ") else f"failed: {cause}"
        return failed(event, {**policy, "on_error": on_error}, told)
    answer = record.get("answer")
    if isinstance(answer, dict) and answer.get("action") in ("block", "halt") and "output" in answer:
        return {"answers": [answer], "error": None}  # another dispatcher's
    return child_outcome(event, policy, ended, answer)
