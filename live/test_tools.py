"""The same calls look the same under every agent, and a guard holds for each."""

import pytest

import hookonce
from conformance.corpus import event_differences
from hookonce._generated.catalog import AGENTS
from live.agents import all_agents
from live.runner import step
from live.scenarios import COMMAND, SECRET, TOOL_CASES

SEQUENCE = ["session:start", "prompt:submit", "tool:before", "tool:after", "turn:stop", "session:stop"]
CALLS = [(name, tool) for name, agent in all_agents().items() for tool in TOOL_CASES if tool in ["shell", *agent.calls]]
every_call = pytest.mark.parametrize(("agent", "tool"), CALLS)


def has_run(outcome):
    return outcome.made("marker") or outcome.model_saw(SECRET) or "AFTER" in outcome.text_of("notes.txt")


def has_run_changed(outcome):
    return outcome.made("changed") or outcome.model_saw("is CHANGED") or "CHANGED" in outcome.text_of("notes.txt")


def calls_of(outcome, event, tool):
    return [each for each in outcome.events(event) if each["tool"] == TOOL_CASES[tool].sees["tool"]]


@pytest.mark.core
@pytest.mark.parametrize("agent", all_agents())
def test_one_prompt_and_one_call_give_the_same_events(runner):
    events = runner.watched().events()
    names = [each["event"] for each in events if each["event"] in SEQUENCE]
    if runner.agent.overtake_start:
        assert set(names[: names.index("session:start")]) <= set(runner.agent.overtake_start)
        names.sort(key=lambda name: name != "session:start")
    assert names == [name for name in SEQUENCE if name not in runner.agent.missing]
    assert {(each["caller"], each["dialect"]) for each in events if each["event"] in SEQUENCE} == {
        (runner.caller, runner.dialect.id)
    }
    assert len({each["sessionId"] for each in events if each["event"] in SEQUENCE} - {""}) == 1
    for after in runner.watched().events("tool:after")[:1]:
        assert (SECRET in after["output"]["text"]) != ("output" in runner.agent.lacks)


@every_call
def test_the_call_is_seen(runner, tool):
    run = runner.watched(tool)
    assert has_run(run)
    for event in [name for name in ("tool:before", "tool:after") if name not in runner.agent.missing]:
        [call] = calls_of(run, event, tool)
        unnamed = {"mcpServer": None} if "mcp server" in runner.agent.lacks else {}
        assert event_differences(call, {**TOOL_CASES[tool].sees, **unnamed}) == {}
        assert "error" not in call
    if tool in ("shell", "read", "mcp") and event == "tool:after":
        assert (SECRET in call["output"]["text"]) != ("output" in runner.agent.lacks)


@every_call
def test_the_call_is_blocked(runner, tool):
    run = runner.run(step(hookonce.block("No."), event="tool:before", tool=TOOL_CASES[tool].sees["tool"]), tool=tool)
    assert calls_of(run, "tool:before", tool)
    assert (has_run(runner.control(tool)), has_run(run)) == (True, False)


@pytest.mark.parametrize(("agent", "tool"), [(name, tool) for name, tool in CALLS if TOOL_CASES[tool].change])
def test_the_call_is_changed_or_else_blocked(runner, tool):
    case = TOOL_CASES[tool]
    run = runner.run(step(hookonce.modify(case.change), event="tool:before", tool=case.sees["tool"]), tool=tool)
    [call] = calls_of(run, "tool:before", tool)
    assert not has_run_changed(runner.control(tool))
    assert (has_run(run), has_run_changed(run)) == (False, "modify" in call["can"])
    assert run.model_saw("Make this call instead") == ("modify" not in call["can"])


@pytest.mark.parametrize(("agent", "tool"), [(name, tool) for name, tool in CALLS if tool in ("read", "mcp")])
def test_the_output_is_replaced_if_the_agent_can(runner, tool):
    run = runner.run(step(hookonce.replace_output("MASKED"), event="tool:after"), tool=tool)
    [call] = calls_of(run, "tool:after", tool)
    assert runner.control(tool).model_saw(SECRET)
    assert run.model_saw("MASKED") == ("replace_output" in call["can"]) != run.model_saw(SECRET)


@pytest.mark.parametrize("agent", [name for name, tool in CALLS if tool == "subagent"])
def test_a_subagents_command_is_guarded_or_sync_says_that_it_is_not(runner):
    run = runner.run(step(hookonce.block("No."), event="tool:before", commands=[COMMAND]), tool="subagent")
    assert run.sent("subagent")
    is_unseen = "subagent hooks" in runner.agent.lacks
    assert (runner.control("subagent").made("marker"), run.made("marker")) == (True, is_unseen)
    assert any("subagents fire no hook" in note for note in AGENTS[runner.caller].config.notes) == is_unseen


@pytest.mark.parametrize("agent", [name for name, tool in CALLS if tool == "subagent"])
def test_a_subagent_adds_no_prompt_and_no_turn(runner):
    run = runner.watched("subagent")
    for name in ("session:start", "prompt:submit", "turn:stop"):
        is_doubled = name == "turn:stop" and "subagent marks" in runner.agent.lacks
        assert len(run.events(name)) == (name not in runner.agent.missing) + is_doubled
    kinds = {event.event for events in runner.dialect.events.values() for event in events}
    assert len(run.events("agent:stop")) == ("agent:stop" in kinds)
    calls = [event for event in run.events("tool:after") if event["commands"]]
    assert len(calls) == ("subagent hooks" not in runner.agent.lacks)
    for call in calls:
        assert call.get("isSubagent") in (True, None)
        assert call["isOwnTurn"] == ("isSubagent" not in call)
