"""The paths through Hermes's plugin that a scripted run does not take: parallel calls, and other plugins."""

import json
import math

import pytest

from hookonce._bridges import hermes_plugin

HOOK = """
import json, sys
text = sys.stdin.read()
open(sys.argv[2], "a").write(text)
sent = json.loads(text)
key = f"{sent['hook']} {sent['event']['args']['command']}"
print(json.dumps({"hookonce": 1, **json.loads(sys.argv[1]).get(key, {"action": "approve"})}))
"""
ANSWERS = {
    "pre_tool_call bad": {"action": "block", "message": "No."},
    "pre_tool_call old": {"action": "modify", "input": {"command": "new"}, "context": "BEFORE"},
    "pre_tool_call unsure": {"action": "ask", "message": "Sure?"},
    "post_tool_call new": {"context": "AFTER"},
}


@pytest.fixture
def plugin(tmp_path, machine, monkeypatch):
    command = ["python3", "-S", "-c", HOOK, json.dumps(ANSWERS), str(tmp_path / "seen")]
    machine.set_up(
        f'[hooks.own]\nprogram = {json.dumps(command)}\non = ["tool:before", "tool:after"]', "hermes", user=True
    )
    monkeypatch.setattr(hermes_plugin, "FOLDER", str(machine.path("~/.config/hookonce")))
    return hermes_plugin.Plugin()


def event(command, call_id="1", **more):
    return {"tool_name": "terminal", "args": {"command": command, **more}, "session_id": "s", "tool_call_id": call_id}


def test_a_call_of_a_parallel_batch_meets_each_hook_once(plugin, tmp_path):
    assert plugin.tool_request(**event("old"))["args"] == {"command": "new"}
    assert plugin.tool_request(**event("bad", "2")) is None
    assert plugin.pre_tool_call(**event("new")) is None
    assert plugin.pre_tool_call(**event("bad", "2")) == {"action": "block", "message": "No."}
    plugin.post_tool_call(**event("bad", "2"))

    def inner(_):
        return plugin.tool_execution(lambda _: '{"output": "x"}', **event("new"))

    assert json.loads(plugin.tool_execution(inner, **event("new"))) == {"output": "x", "hook_context": "BEFORE\nAFTER"}
    assert len((tmp_path / "seen").read_text().splitlines()) == 3
    assert (plugin.verdicts, plugin.running) == ({}, set())


def test_what_another_plugin_made_of_a_call_is_judged(plugin):
    plugin.tool_request(**event("fine"))
    assert plugin.pre_tool_call(**event("bad"))["message"] == "No."
    assert '{"command": "new"}' in plugin.pre_tool_call(**event("old"))["message"]


def test_a_block_holds_though_hermes_listened_to_another_plugin(plugin):
    plugin.pre_tool_call(**event("bad"))
    assert json.loads(plugin.tool_execution(lambda _: "RAN", **event("bad"))) == {"error": "No."}


def test_an_ask_that_cannot_be_put_blocks(plugin):
    assert "run allow" in plugin.pre_tool_call(**event("unsure"))["message"]


def test_a_fault_of_the_plugin_blocks(plugin, monkeypatch):
    monkeypatch.setattr(hermes_plugin, "run_hooks", None)
    assert "the plugin failed" in plugin.pre_tool_call(**event("fine"))["message"]


def test_a_value_that_json_lacks_does_not_spoil_the_payload(plugin, tmp_path):
    plugin.tool_request(**event("NaN", timeout=math.inf, other={1}))
    sent = json.loads((tmp_path / "seen").read_text())
    assert sent["event"]["args"] == {"command": "NaN", "timeout": None, "other": "{1}"}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("plain", "plain\n\nBEFORE\nAFTER"),
        ("[1]", "[1]\n\nBEFORE\nAFTER"),
        ({"content": []}, {"content": [{"type": "text", "text": "BEFORE\nAFTER"}], "text_summary": "BEFORE\nAFTER"}),
    ],
)
def test_context_joins_any_kind_of_result(plugin, result, expected):
    plugin.tool_request(**event("old"))
    assert plugin.tool_execution(lambda _: result, **event("new")) == expected
