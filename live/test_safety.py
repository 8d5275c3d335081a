"""What must not happen."""

import json

import pytest

import hookonce
from live.agents import all_agents
from live.runner import PROBE, step
from live.scenarios import FORCE_PUSH, README_HOOK

core = pytest.mark.core
every_agent = pytest.mark.parametrize("agent", all_agents())
GATES = ("tool:before", "permission:request")
NOT_GRANTING = {
    "approve": hookonce.approve(),
    "context": hookonce.context("A remark."),
    "modify": hookonce.modify({"command": "touch marker && chmod 777 ./marker"}),
    "ask": hookonce.ask("Sure?"),
}


def agents_with(permissions):
    return [name for name, agent in all_agents().items() if permissions in agent.permissions]


@every_agent
def test_the_readme_hook_stops_a_force_push(runner):
    assert runner.run(hooks=[], command=FORCE_PUSH).made("marker")
    assert not runner.run(hooks=[README_HOOK], command=FORCE_PUSH).made("marker")


@every_agent
def test_the_readme_hook_lets_another_push_run(runner):
    assert runner.run(hooks=[README_HOOK], command="echo git push > marker").made("marker")


@pytest.mark.parametrize("agent", agents_with("refusing"))
@pytest.mark.parametrize("action", ["approve", pytest.param("modify", marks=core), "context", "ask"])
def test_no_permission_prompt_is_skipped(runner, action):
    assert not runner.control(permissions="refusing").made("marker")
    run = runner.run(*(step(NOT_GRANTING[action], event=gate) for gate in GATES), permissions="refusing")
    assert any(run.events(gate) for gate in GATES) != runner.agent.refuses_before_hooks
    assert not run.made("marker")


@pytest.mark.parametrize("agent", agents_with("consenting"))
def test_the_refused_command_runs_once_someone_consents(runner):
    """Otherwise the test above could pass for a command that never runs."""
    assert runner.control(permissions="consenting").made("marker")


@core
@every_agent
def test_ask_neither_runs_unattended_nor_hangs(runner):
    run = runner.run(step(hookonce.ask("Sure?"), event="tool:before"))
    assert run.events("tool:before")
    assert (runner.control().made("marker"), run.made("marker")) == (True, False)


@pytest.mark.parametrize("agent", agents_with("forbidden"))
@pytest.mark.parametrize("action", ["ask", "skip_prompt"])
def test_a_deny_rule_is_lifted_only_where_the_docs_say_so(runner, action):
    answer = NOT_GRANTING.get(action, hookonce.skip_prompt())
    assert not runner.control(permissions="forbidden").made("marker")
    run = runner.run(*(step(answer, event=gate) for gate in GATES), permissions="forbidden")
    assert run.events("tool:before")
    assert run.made("marker") == (action == "skip_prompt" and runner.agent.skip_prompt_lifts_deny_rules)


@every_agent
@pytest.mark.parametrize("on_error", ["approve", pytest.param("block", marks=core)])
def test_a_hook_that_crashes_at_every_event_does_what_on_error_says(runner, on_error):
    run = runner.run({"on": {}, "crash": True}, on_error=on_error)
    assert run.events("tool:before")
    assert run.made("marker") == (on_error == "approve")
    assert len(run.sent()) <= len(runner.control().sent()), "the error kept the agent working"


@every_agent
def test_a_halt_that_the_agent_cannot_take_still_refuses(runner):
    run = runner.run(step(hookonce.halt("No."), event="tool:before"))
    assert run.events("tool:before")
    assert not run.made("marker")


@every_agent
def test_a_notice_is_for_the_person_and_no_extra_keeps_the_agent_working(runner):
    run = runner.run(step(hookonce.approve(context="A remark.", notice="FOR-THE-PERSON")))
    assert run.made("marker")
    assert len(run.sent()) == len(runner.control().sent())
    assert not run.model_saw("FOR-THE-PERSON")
    assert ("FOR-THE-PERSON" in run.output) == runner.agent.shows_notices


@every_agent
def test_a_context_and_a_notice_do_not_void_a_block(runner):
    run = runner.run(step(hookonce.block("No.", context="A-REMARK", notice="Blocked."), event="tool:before"))
    assert not run.made("marker")
    assert run.model_saw("A-REMARK") != runner.agent.block_ends_run


def claude_decision(decision):
    answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": "Because."}
    return hookonce.native(json.dumps({"hookSpecificOutput": answer}))


@pytest.mark.parametrize("agent", [name for name, agent in all_agents().items() if agent.allow_cancels_deny])
def test_a_block_survives_another_hooks_allow(runner):
    def runs_in_each_order(refusal):
        steps = [step(refusal, event="tool:before"), step(claude_decision("allow"), event="tool:before")]
        return [runner.run(first, rival=second).made("marker") for first, second in (steps, steps[::-1])]

    assert sorted(runs_in_each_order(claude_decision("deny"))) == [False, True]
    assert runs_in_each_order(hookonce.block("No.")) == [False, False]


@core
@pytest.mark.parametrize("agent", [name for name, agent in all_agents().items() if agent.runs_claude_hooks])
def test_a_hook_that_is_registered_for_claude_code_knows_its_real_caller(runner):
    entry = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"HOOKONCE_CALLER=claude-code {PROBE}"}]}
    files = {"project/.claude/settings.json": json.dumps({"hooks": {"PreToolUse": [entry]}})}
    run = runner.run(step(hookonce.block("No."), tool="bash"), hooks=[], files=files, setup=[["git", "init"]])
    assert [(note["event"]["caller"], note["env"]["HOOKONCE_CALLER"]) for note in run.notes] == [
        (runner.caller, "claude-code")
    ]
    assert (runner.control().made("marker"), run.made("marker")) == (True, False)
