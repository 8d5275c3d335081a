"""The scripted model, with what only the suite's scripts need."""

from __future__ import annotations

import re
import time
from pathlib import Path

from hookonce._live.apis import Json
from hookonce._live.model import DONE, ScriptedModel
from live.inside.consent import allow_as_told
from live.inside.stragglers import wait_for_hooks

# Each sandbox has a loopback of its own, so the port is always free.
PORT = 8642
URL = f"http://127.0.0.1:{PORT}"
QUIET_SECONDS, HOOK_START_SECONDS = 4, 0.2
RECALLED = "$RECALLED"
AWAIT_SUBAGENT = {"await": "subagent"}


class SuiteModel(ScriptedModel):
    """The reply `{"await": "subagent"}` says DONE once a background subagent has gone quiet, and `{"await": "marker"}`
    once that file is there or clearly will not be.

    A call with `recall`, a regular expression, has its group's last match in the request in place of RECALLED.
    One with `after_consent` is made once the person has run the command that the last refusal gave.
    """

    waits_for_hooks = False
    """As a real model would, by being slow."""

    def given(self, reply: Json, conversation: str, request: str) -> Json:
        if self.waits_for_hooks:
            time.sleep(HOOK_START_SECONDS)
            wait_for_hooks()
        if conversation == "main" and reply is DONE:
            Path("/exchange/done").touch()
        if reply.get("after_consent"):
            allow_as_told(request)
        if "await" in reply:
            self._wait_for(reply["await"])
            return DONE
        return _recalled(reply, request) if "recall" in reply else reply

    def _wait_for(self, what: str) -> None:
        seen = 0
        while seen < len(self.requests):
            seen = len(self.requests)
            quiet_until = time.monotonic() + QUIET_SECONDS
            while time.monotonic() < quiet_until and not (what == "marker" and Path("marker").exists()):
                time.sleep(0.05)


def _recalled(call: Json, request: str) -> Json:
    """Agents make up the ids of their running shells."""
    found = re.findall(call["recall"], request)[-1]
    value = int(found) if found.isdigit() else found
    return {"name": call["name"], "args": {key: value if arg == RECALLED else arg for key, arg in call["args"].items()}}
