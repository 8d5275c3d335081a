"""What `hookonce check` says of an output that is not hookonce's, against what the agent does."""

import json

import pytest

import hookonce
from hookonce._dispatch.verdict import judge
from live.runner import step
from live.test_install import every_agent

NESTED = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No."}
OUTPUTS = {
    "exit-1": ("", "A crash.", 1),
    "exit-2": ("", "No.", 2),
    "nested-deny": (json.dumps({"hookSpecificOutput": NESTED}), "", 0),
    "block-and-exit-1": ('{"decision":"block","reason":"No."}', "", 1),
    "text-then-block": ('Checking.\n{"decision":"block","reason":"No."}', "", 0),
}


@every_agent
@pytest.mark.parametrize("name", OUTPUTS)
def test_check_knows_whether_the_command_runs(runner, name):
    run = runner.run(step(hookonce.native(*OUTPUTS[name]), event="tool:before"))
    action = judge(run.events("tool:before")[0], *OUTPUTS[name]).action
    assert action == ("approve" if run.made("marker") else "block")
