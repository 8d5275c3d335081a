"""Under a bridge, the dispatcher limits the hooks' time and applies `on_error`."""

import shlex

import pytest

import hookonce
from hookonce._generated.catalog import AGENTS
from live.agent import PROJECT, hookonce_install
from live.agents import all_agents
from live.runner import PROBE, step
from live.scenarios import COMMAND

BRIDGES = {agent.dialect: agent.bridge for agent in AGENTS.values() if agent.bridge and agent.dialect in all_agents()}
# Each script, and what the person is told of it.
BROKEN_HOOKS = {
    "missing": ("", "cannot start"),
    "crashing": ("echo HOOK-CRASH >&2; exit 1", "exited with 1: HOOK-CRASH"),
    "hanging": ("sleep 600", "did not answer within"),
}
REFUSAL = step(hookonce.block("No."), event="tool:before", commands=[COMMAND])


def install(runner, *options, command=PROBE):
    return hookonce_install(
        runner.caller, "--on", "tool:before", "--tool", "bash", *options, "--", *shlex.split(command)
    )


@pytest.mark.parametrize("agent", BRIDGES)
@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize("fault", ["missing", "crashing", pytest.param("hanging", marks=pytest.mark.core)])
def test_a_broken_hook_does_what_on_error_says(runner, fault, on_error):
    script, cause = BROKEN_HOOKS[fault]
    hook = f"{PROJECT}/hook.sh"
    # Longer than Cline waits for a plugin.
    options = ["--user", "--on-error", on_error, "--timeout", "4"]
    setup = [["chmod", "+x", hook], install(runner, *options, command=hook), *[["rm", hook]] * (fault == "missing")]
    run = runner.run(hooks=[], setup=setup, files={"project/hook.sh": f"#!/bin/sh\n{script}\n"})
    assert run.made("marker") == (on_error == "approve")
    assert (cause in run.output) or not runner.agent.shows_notices
    assert run.model_saw(cause) == (on_error == "block")


@pytest.mark.parametrize("agent", BRIDGES)
def test_a_halted_turn_is_not_kept_working(runner):
    run = runner.run(
        step(hookonce.halt("No."), event="tool:before"), step(hookonce.keep_working("Go on."), event="turn:stop")
    )
    halted = any(note["applied"] == "halt" for note in run.notes)
    assert not run.made("marker")
    assert not (halted and run.model_saw("Go on."))


@pytest.mark.parametrize("agent", [name for name, bridge in BRIDGES.items() if bridge.project and bridge.user])
def test_the_users_hooks_and_the_projects_each_fire_once(runner):
    setup = [["git", "init", "--quiet"], install(runner, "--user"), install(runner, command=f"{PROBE} rival.json")]
    rival = step(hookonce.approve(), event="tool:before")
    run = runner.run(hooks=[], setup=setup, rival=rival)
    assert sorted(str(note["applied"]) for note in run.notes) == ["None", "approve"]
    assert (run.made("marker"), runner.run(REFUSAL, hooks=[], setup=setup, rival=rival).made("marker")) == (True, False)


@pytest.mark.parametrize(
    ("agent", "tool"),
    [
        (name, tool)
        for name in BRIDGES
        for tool in ("script", "teammate", "verifier")
        if tool in all_agents()[name].calls
    ],
)
def test_a_command_that_another_tool_starts_is_guarded(runner, tool):
    run = runner.run(REFUSAL, tool=tool)
    assert (runner.control(tool).made("marker"), run.made("marker")) == (True, False)
    assert [len(run.events(name)) for name in ("session:start", "prompt:submit", "turn:stop")] == [1, 1, 1]
