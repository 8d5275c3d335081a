"""What the dispatcher and `hookonce launch` read: a program's output, a first list, and the start of a program."""

from __future__ import annotations

import contextlib

from hookonce import parse
from hookonce._check.payloads import sample
from hookonce._core.combine import combined_answer, render_combined
from hookonce._dispatch.printed import outcome_of_output
from hookonce._generated.samples import SAMPLES
from hookonce._launch.aider import named_interpreter
from hookonce._project import SetupError
from hookonce._project.first_lists import settings_in_list

SEEDS = [
    b'{"version":1,"root":"..","hooks":[{"command":["a"],"events":["b"],"tools":["c*"],"timeout":1,"onError":"block"}]}',
    b'stray\n{"hookonce":1,"action":"ask","message":"m","input":{"a":1},"context":"c","notice":"n"}',
    b'{"hookonce":1,"action":"replace_output","output":""}',
    b'{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"a"}}}',
    b'{"decision":"block","reason":"r","continue":false,"systemMessage":"s"}',
    b'{"action":"modify","input":{"command":"ls"}}',
    b"#!/usr/bin/env -S python3 -E\n",
    b'#!/bin/sh\n\'\'\'exec\' "/a b/python" "$0" "$@"\n',
    b'MZ#!"C:\\a\\python.exe"\r\n',
]
VALUES = {"command": "ls", "project": "/project", "session": "s", "output": "text", "prompt": "Hello", "again": False}
PAYLOADS = [sample(agent, kind, VALUES) for agent in SAMPLES for kind in ("shell", "output", "prompt", "stop")]
EVENTS = [parse(each.data, env=each.env).to_dict() for each in PAYLOADS if each]
GUARD = {"label": "it", "on_error": "block"}


def check(data: bytes) -> None:
    text = data.decode(errors="replace")
    with contextlib.suppress(SetupError):
        hooks = settings_in_list("list", data)
        assert all(
            hook["command"] and hook["timeout"] > 0 and hook["onError"] in ("approve", "block") for hook in hooks
        )
    event = EVENTS[sum(data) % len(EVENTS)]
    for code in (0, 1, 2):
        outcome = outcome_of_output(event, GUARD, {"stdout": text, "stderr": "", "code": code, "fault": None})
        applied = render_combined(event, combined_answer(event, outcome["answers"], {}, None))["applied"]
        assert code == 0 or event["event"] != "tool:before" or applied in ("block", "halt")
    assert all("\0" not in word for word in named_interpreter(text))
