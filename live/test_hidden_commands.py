"""The other ways in which a model can run a command. A guard sees each, or the agent's quirks say that it cannot."""

import pytest

import hookonce
from codegen import ROOT, data
from live.agents import all_agents
from live.runner import step
from live.scenarios import FORCE_PUSH, README_HOOK

pytestmark = pytest.mark.core


def agents_with(kind):
    return [name for name, agent in all_agents().items() if kind in agent.calls]


@pytest.mark.parametrize(
    ("agent", "kind"), [(name, kind) for kind in ("second-shell", "typed-text") for name in agents_with(kind)]
)
def test_the_readme_hook_stops_it(runner, kind):
    assert runner.control(kind).made("marker")
    assert not runner.run(hooks=[README_HOOK], tool=kind).made("marker")


@pytest.mark.parametrize("agent", agents_with("unhooked"))
def test_a_tool_that_fires_no_hook_is_among_the_quirks(runner):
    run = runner.watched("unhooked")
    assert run.made("marker")
    assert run.events("tool:before")
    assert not any(FORCE_PUSH in command for event in run.events() for command in event["commands"])
    tool = runner.agent.calls["unhooked"][-1]["name"]
    assert any(f"`{tool}`" in quirk for quirk in data.load(ROOT).agents[runner.caller].quirks)


@pytest.mark.parametrize("agent", agents_with("unreadable"))
def test_a_call_that_cannot_be_read_does_what_on_error_says(runner):
    for on_error in ("approve", "block"):
        run = runner.run(step(hookonce.approve()), tool="unreadable", on_error=on_error)
        assert run.made("marker") == (on_error == "approve")
