"""A call that the agent is known to have cut or encoded is unreadable input, in the caller's own dialect."""

import pytest

from conformance.corpus import cases, payload, payload_of
from tests.agent_rules import refuses

GATES = [
    case
    for case in cases("events")
    if "error" in case and case["payload"].lower().replace("_", "").split("/")[1].startswith("pretool")
]
# Longer than the start from which the caller and the event are told.
CUT = '{"command":"' + "x" * 131072 + " [truncated]"
BORROWED = {"HOOKONCE_CALLER": "claude-code", "CLAUDECODE": "1"}


@pytest.mark.parametrize("case", GATES, ids=lambda case: case.get("name", case["payload"]))
@pytest.mark.parametrize("on_error", ["approve", "block"])
def test_on_error_decides_and_the_handler_is_not_asked(hook, case, on_error):
    call = payload_of(case)
    done = hook.write(f"run(lambda event: os._exit(9), on_error={on_error!r})").run(call, BORROWED)
    assert refuses(call.agent, done.stdout, done.stderr, done.returncode) == (on_error == "block")
    assert done.returncode == 0
    assert "hookonce: the " in done.stderr


@pytest.mark.parametrize(("native_event", "is_gate"), [("PreToolUse", True), ("PostToolUse", False)])
def test_the_event_is_told_though_its_usual_name_comes_after_the_cut_text(hook, native_event, is_gate):
    changes = {"toolInput": CUT, "tool_input": CUT, "toolInputTruncated": True}
    done = hook.write("read('block')").run(payload(f"grok/{native_event}-run_terminal_command", changes), BORROWED)
    assert refuses("grok", done.stdout, done.stderr, done.returncode) == is_gate
    assert "cut off the tool's arguments" in done.stderr
