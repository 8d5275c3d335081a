"""Running a Python function in a child, where it can crash, hang or exit and cost no other hook its answer."""

from __future__ import annotations

import gc
import os
import sys

from hookonce._core.deadline import deadline_ms
from hookonce._core.dialect import GATES
from hookonce._core.outcome import failed
from hookonce._dispatch.call import python_command
from hookonce._dispatch.children import ending_of, hook_environment, outcome_of_record
from hookonce._dispatch.ready import answer_of_ours
from hookonce._json_text import from_json, to_json
from hookonce._process.child import run_child
from hookonce._process.exchange import Exchange
from hookonce._process.hook import adopt_exchange, run
from hookonce._sdk.event import HookEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hookonce._dispatch.call import Call
    from hookonce._json_text import Json, Object
    from hookonce._project import Hook
    from hookonce._sdk.payload import PayloadDecoder

CAN_FORK = hasattr(os, "fork")
SERVING = "from hookonce._dispatch.functions import serve_stdin; serve_stdin()"


def run_function(hook: Hook, policy: Object, event: Object, call: Call, seconds: float, left_out: list[str]) -> Object:
    own_deadline = {"deadlineMs": deadline_ms(dict(os.environ), {})} if event["event"] in GATES else {}
    place = {"folder": hook.folder, "root": hook.root, "left_out": left_out, "is_managed": call.is_managed}
    job = {"event": {**event, **own_deadline}, "table": hook.table, **place, "loads": call.has("--probe")}
    if CAN_FORK:
        done = run_child(lambda: _serve(job), b"", hook_environment(None), seconds)
    else:
        done = run_child(python_command(SERVING), to_json(job).encode(), hook_environment(None), seconds)
    record, ended = from_json(done.stdout), ending_of(done)
    if isinstance(record, dict):
        return {**outcome_of_record(event, policy, record, ended), "rules": record.get("rules", [])}
    return failed(event, policy, ended["fault"] or f"ended with {done.code} and no answer")


def serve_stdin() -> NoReturn:
    import json

    _serve(json.load(sys.stdin.buffer))


def _serve(job: Object) -> NoReturn:
    """As a script that calls `run`, so the function's file may be one."""
    gc.freeze()  # looking through the dispatcher's objects would copy all their pages
    gc.enable()
    table, serving = job["table"], _Serving(job["event"])

    def handle(event: HookEvent) -> Any:
        if "call" not in table:
            answer, serving.rules = answer_of_ours(table, job["root"], event, job["left_out"])
            return answer
        function = _loaded(job["folder"], table["call"], job["is_managed"])
        return None if job["loads"] else function(event)

    adopt_exchange(serving)
    run(handle, table["on_error"])


def _loaded(folder: str, call: str, is_managed: bool) -> Any:
    file, _, name = call.rpartition(":")
    path = os.path.join(folder, os.path.expanduser(file))
    sys.argv = [path]
    sys.path.append(os.path.dirname(path))
    if sys.flags.no_site:
        import site

        site.ENABLE_USER_SITE = not is_managed  # a virtual environment turns it off again
        site.main()
    module = sys.modules["hookonce_function"] = type(sys)("hookonce_function")
    module.__file__ = path
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    if not callable(getattr(module, name, None)):
        raise AttributeError(f"{file} has no function {name}")
    return getattr(module, name)


class _Serving(Exchange):
    """It has its event already, and gives the answer to the dispatcher as a trace would record it."""

    def __init__(self, event: Object) -> None:
        self._given = event
        self.rules: list[Object] = []
        super().__init__("approve")

    def read_event(self, decoder: PayloadDecoder) -> HookEvent:
        event = HookEvent(self._given)
        event.reads_stderr = False  # the dispatcher decides what becomes of it
        return event

    def set_deadline(self, seconds: float | None) -> None:
        if seconds is not None:  # otherwise the dispatcher keeps the time
            super().set_deadline(seconds)

    def send(self, response: Object, answer: Json = None, error: str | None = None) -> int:
        record = {"answer": answer, "error": error, "response": {"applied": response["applied"]}, "rules": self.rules}
        return super().send({"stdout": to_json(record), "stderr": "", "exitCode": 0, "warnings": []})
