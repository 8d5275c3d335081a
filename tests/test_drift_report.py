from conformance.corpus import payload
from live.capture import shape_changes, shapes


def test_the_report_names_what_was_gained_and_lost():
    def shapes_of(*calls):
        return shapes({"stdin": call.data, "env": call.env} for call in calls)

    before = shapes_of(payload("codex/PreToolUse-Bash"), payload("codex/Stop"))
    after = shapes_of(payload("codex/PreToolUse-Bash", {"tool_input": {"cmd": "ls"}}), payload("codex/SessionEnd"))
    assert shape_changes(before, before) == []
    assert shape_changes(before, after) == [
        "PreToolUse Bash: gained tool_input.cmd",
        "PreToolUse Bash: lost tool_input.command",
        "SessionEnd: new",
        "Stop: no longer sent",
    ]
