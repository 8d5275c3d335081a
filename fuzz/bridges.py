"""What the Python bridges and `hookonce launch` read: a hook list, a hook's output, and the start of a program."""

from __future__ import annotations

import contextlib
import json

from hookonce._bridges.starter import ACTIONS, Hook, HookError, answer_of, hooks_in
from hookonce._launch.aider import named_interpreter

SEEDS = [
    b'{"version":1,"root":"..","hooks":[{"command":["a"],"events":["b"],"tools":["c*"],"timeout":1,"onError":"block"}]}',
    b'stray\n{"hookonce":1,"action":"ask","message":"m","input":{"a":1},"context":"c","notice":"n"}',
    b'{"hookonce":1,"action":"replace_output","output":""}',
    b"#!/usr/bin/env -S python3 -E\n",
    b'#!/bin/sh\n\'\'\'exec\' "/a b/python" "$0" "$@"\n',
    b'MZ#!"C:\\a\\python.exe"\r\n',
]
GUARD = Hook(["guard"], [], [], 1, "block", None)


def check(data: bytes) -> None:
    text = data.decode(errors="replace")
    hooks = []
    with contextlib.suppress(ValueError, RecursionError):
        hooks = hooks_in(json.loads(text), "/nowhere")
    assert all(hook.command and 0 < hook.timeout < 2**63 and hook.on_error in ("approve", "block") for hook in hooks)
    for fault in (None, "exited with 1"):
        with contextlib.suppress(HookError):
            answer = answer_of(GUARD, text, fault)
            assert answer.action in ACTIONS
            assert answer.is_refusal or not fault
            assert answer.action != "modify" or isinstance(answer.input, dict)
    assert all("\0" not in word for word in named_interpreter(text))
