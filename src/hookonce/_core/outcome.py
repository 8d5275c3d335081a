"""What came of one hook, under its `on_error`. It is the same under every agent.

An outcome has the hook's `answers`, and the `error` that brought `on_error` about, if one did.
"""

from __future__ import annotations

from hookonce._core.answer import answer_problem, misplacement
from hookonce._core.failure import failure_answer
from hookonce._json_text import SPACE, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

BLOCKING_EXIT = 2
REFUSALS = ["halt", "block", "keep_working"]
# They keep a call from running, or leave that to the person.
HOLDING = ["halt", "block", "ask"]
QUOTED = 200


def answered(event: Object, hook: Object, answer: Json) -> Object:
    """`hook` has its `label`, which starts a sentence about it, and `on_error`."""
    problem = answer_problem(answer) or misplacement(answer["action"], event["event"])
    if problem is not None:
        return failed(event, hook, "gave a wrong answer: " + problem)
    return {"answers": [answer], "error": None}


def failed(event: Object, hook: Object, cause: str) -> Object:
    error = f"{hook['label']} {cause}"
    return {"answers": [failure_answer(event, hook["on_error"], error)], "error": error}


def child_outcome(event: Object, hook: Object, ended: Object, meant: Json) -> Object:
    """`ended` has `stdout`, `stderr`, and `code` or else the `fault`. `meant` is the answer in its output, or None."""
    action = meant.get("action") if isinstance(meant, dict) else None
    if action in REFUSALS:
        return answered(event, hook, meant)
    if ended["code"] == BLOCKING_EXIT:
        return answered(event, hook, {"action": "block", "message": ended["stderr"].strip(SPACE)})
    if ended["code"] != 0:
        failure = failed(event, hook, ended["fault"] or exit_told(ended["code"], ended["stderr"]))
        asked = answered(event, hook, meant)["answers"] if action == "ask" else []
        return {**failure, "answers": asked + failure["answers"]}
    if meant is not None:
        return answered(event, hook, meant)
    if ended["stdout"].strip(SPACE) == "":
        return answered(event, hook, {"action": "approve"})
    return failed(event, hook, "printed what is no JSON answer: " + to_json(ended["stdout"][:QUOTED]))


def exit_told(code: int, stderr: str) -> str:
    how = f"was ended by signal {0 - code}" if code < 0 else f"exited with {code}"
    lines = stderr.strip(SPACE).split("\n")
    # Node ends with a stack and its version.
    telling = [line for line in lines if "Error" in line and not line.startswith(" ")] or lines
    said = telling[len(telling) - 1][:QUOTED]
    return how if said == "" else f"{how}: {said}"
