"""Reading any hook's output as an agent would."""

from __future__ import annotations

from hookonce import HookEvent, parse
from hookonce._check.payloads import sample
from hookonce._check.process import Output
from hookonce._check.result import result_of
from hookonce._core.offers import PORTABLE_ACTIONS
from hookonce._generated.samples import SAMPLES

VALUES = {"project": "/p", "session": "s", "command": "ls", "path": "/p/a", "output": "a", "again": False}
PAYLOADS = [sample(agent, kind, VALUES) for agent, kinds in SAMPLES.items() for kind in kinds]
EVENTS: list[HookEvent] = [parse(each.data, env=each.env) for each in PAYLOADS if each]
# The first two bytes choose the event and the exit code, and a zero byte parts stdout from stderr.
SEEDS = [
    b"\0\0" + text
    for text in (
        b'{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","updatedInput":{"a":[1]}}}',
        b'{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":[{"type":"text","text":"a"}]}}',
        b'{"decision":"block","reason":"No.","continue":false,"stopReason":"a","systemMessage":"b"}',
        b'{"modifiedArgs":"a","overrideInput":[1],"updated_input":3,"additionalContext":{},"followup_message":[]}',
        b'{"hookonce":1,"action":"modify","input":{"command":7},"context":"a","notice":"b"}',
        b'text {"permission":"deny"}\0{"decision":"deny"}',
    )
]


def check(data: bytes) -> None:
    if len(data) < 2:
        return
    stdout, _, stderr = data[2:].decode(errors="replace").partition("\0")
    result = result_of(EVENTS[data[0] % len(EVENTS)], Output(stdout, stderr, data[1] % 4, 0))
    assert result.action in (*PORTABLE_ACTIONS, "unknown")
    assert all(isinstance(text, (str, type(None))) for text in (result.message, result.context, result.output))
    assert result.agent in str(result)
    if not stdout.strip() and not stderr.strip() and result.exit_code == 0:
        assert result.action == "approve"
