"""Each answer that `event.can()` promises has its effect, which the run without a hook does not have."""

import pytest

import hookonce
from hookonce._generated.catalog import AGENTS
from hookonce._live.model import PROMPT
from live.agent import hookonce_install
from live.agents import all_agents
from live.runner import PROBE, claims, dialects, step
from live.scenarios import SECRET, SUBAGENT_RESULT

SAID = "SAID-BY-THE-HOOK"
ANSWERS = {
    "block": hookonce.block(SAID),
    "halt": hookonce.halt(SAID),
    "ask": hookonce.ask(SAID),
    "modify": hookonce.modify({"command": "touch changed"}),
    "context": hookonce.context(SAID),
    "skip_prompt": hookonce.skip_prompt(),
    "replace_output": hookonce.replace_output(SAID),
    "keep_working": hookonce.keep_working(SAID),
}
# CI proves each agent's first claim of each of these. Its five-hook case shows `modify` and `replace_output`.
CORE_ANSWERS = {
    "tool:before": ("block",),
    "tool:after": ("context",),
    "prompt:submit": ("context",),
    "turn:stop": ("keep_working",),
}
CLAIMS = [claim for claim in claims() if claim.native_event not in all_agents()[claim.dialect].unregistered]
FIRST_CLAIMS = {(claim.dialect, claim.event, claim.action): claim for claim in reversed(CLAIMS)}


def told(outcome, conversation="main"):
    """For each request of the conversation, whether it holds the hook's words."""
    return [SAID in request for request in outcome.sent(conversation)]


def call_is_refused(run, control, claim, agent):
    assert (control.made("marker"), run.made("marker")) == (True, False)
    assert told(run) == ([False] if agent.block_ends_run else [False, True])


def call_is_refused_and_the_turn_ends(run, control, claim, agent):
    assert (control.made("marker"), run.made("marker")) == (True, False)
    assert (len(control.sent()), len(run.sent())) == (2, 1)


def call_is_changed(run, control, claim, agent):
    assert (control.made("marker"), control.made("changed")) == (True, False)
    assert (run.made("marker"), run.made("changed")) == (False, True)


def person_decides(run, control, claim, agent):
    assert run.made("asked")
    assert control.made("asked") == (claim.event == "permission:request")


def call_runs_unasked(run, control, claim, agent):
    assert (control.made("marker"), run.made("marker")) == (False, True)


def model_reads_it_after_the_call(run, control, claim, agent):
    assert told(run) == [False, True]
    assert (run.made("marker"), run.model_saw(SECRET)) == (control.made("marker"), control.model_saw(SECRET))
    if claim.template == "remark-on-failure":
        assert run.events("tool:after")[0]["error"][:20] in run.sent()[1]


def output_is_replaced(run, control, claim, agent):
    original = SUBAGENT_RESULT if claim.template == "agent-output" else SECRET
    assert original in control.sent()[-1]
    assert original not in run.sent()[-1]
    assert told(run) == [False, True]


def turn_ends_after_the_call(run, control, claim, agent):
    assert (len(control.sent()), len(run.sent()), run.made("marker")) == (2, 1, True)


def model_reads_it_from_the_start(run, control, claim, agent):
    assert told(run, "subagent" if claim.event == "agent:start" else "main")[0]
    assert run.made("marker")


def model_is_never_called(run, control, claim, agent):
    assert (control.model_saw(PROMPT), run.sent()) == (True, [])


def agent_takes_one_more_turn(run, control, claim, agent):
    conversation = "subagent" if claim.event == "agent:stop" else "main"
    assert told(run, conversation) == [False] * len(control.sent(conversation)) + [True]
    stops = [event for event in run.events() if event.get("nativeEvent") == claim.native_event]
    is_told = "stopHookActive" in dialects()[claim.dialect][1].fields
    repeats = [event.get("stopHookActive") for event in stops if event["event"] == claim.event]
    assert repeats == ([False, True] if is_told else [None, None])[: 1 if "second stop" in agent.lacks else 2]


def turn_ends_though_another_hook_says_go_on(run, control, claim, agent):
    assert (len(control.sent()), len(run.sent())) == (3, 2)


def nothing_is_compacted(run, control, claim, agent):
    assert len(run.requests) == 2 < len(control.requests)


GATE_EFFECTS = {
    "block": call_is_refused,
    "halt": call_is_refused_and_the_turn_ends,
    "modify": call_is_changed,
    "ask": person_decides,
    "skip_prompt": call_runs_unasked,
    "context": model_reads_it_after_the_call,
}
STOP_EFFECTS = {
    "block": agent_takes_one_more_turn,
    "keep_working": agent_takes_one_more_turn,
    "halt": turn_ends_though_another_hook_says_go_on,
}
START_EFFECTS = {
    "block": model_is_never_called,
    "halt": model_is_never_called,
    "context": model_reads_it_from_the_start,
}
EFFECTS = {
    "tool:before": GATE_EFFECTS,
    "permission:request": GATE_EFFECTS,
    "tool:after": {
        "block": model_reads_it_after_the_call,
        "context": model_reads_it_after_the_call,
        "replace_output": output_is_replaced,
        "halt": turn_ends_after_the_call,
    },
    "prompt:submit": START_EFFECTS,
    "session:start": START_EFFECTS,
    "agent:start": START_EFFECTS,
    "model:before": START_EFFECTS,
    "model:after": {"block": call_is_refused_and_the_turn_ends, "halt": call_is_refused_and_the_turn_ends},
    "turn:stop": STOP_EFFECTS,
    "agent:stop": STOP_EFFECTS,
    "compact:before": {"block": nothing_is_compacted},
}


def situation(claim, agent):
    """The run in which the claim's event fires and its effect can show."""
    usual = "subagent" if claim.event.startswith("agent:") else "shell"
    tool = agent.triggers.get(claim.template) or agent.triggers.get(claim.native_event, usual)
    if claim.action == "skip_prompt":
        return {"tool": tool, "permissions": "refusing"}
    is_attended = claim.event == "permission:request" or claim.action == "ask"
    return {"tool": tool, "permissions": "consenting" if is_attended else "open"}


def registered(runner, where):
    """The probe and its rival as hooks of the user's hookonce.toml, not as entries of their own."""
    commands = [PROBE.split(), *[[*PROBE.split(), "rival.json"]] * ("rival" in where)]
    return {
        "hooks": [],
        "setup": [hookonce_install(runner.caller, "--user", "--on=all", "--", *each) for each in commands],
    }


def cases(claim):
    """With an entry of its own, and through the dispatcher. A bridge has only the second way, and takes it unasked."""
    is_core = claim.action in CORE_ANSWERS.get(claim.event, ()) and claim in FIRST_CLAIMS.values()
    name = f"{claim.dialect}-{claim.native_event}-{claim.action}-{claim.template}"
    yield pytest.param(claim.dialect, claim, False, id=name, marks=[pytest.mark.core] * is_core)
    agent = AGENTS[dialects()[claim.dialect][0]]
    if claim.dialect == agent.dialect and not agent.bridge and claim.native_event not in agent.config.skipped_events:
        yield pytest.param(claim.dialect, claim, True, id=f"{name}-synced")


@pytest.mark.parametrize(("agent", "claim", "is_synced"), [each for claim in CLAIMS for each in cases(claim)])
def test_claim(runner, claim, is_synced, record_property):
    record_property("claim", claim.record)
    where = situation(claim, runner.agent)
    on = {"event": claim.event, "nativeEvent": claim.native_event}
    effect = EFFECTS[claim.event][claim.action]
    if effect is turn_ends_though_another_hook_says_go_on:
        where["rival"] = step(hookonce.keep_working("Go on."), **on)
    if (claim.event, claim.action) == ("tool:before", "ask"):
        where["command"] = "echo hello"  # no agent asks about this by itself
    control = runner.run(**where) if where.keys() & {"rival", "command"} else runner.control(**where)
    if claim.template == "agent-output":
        on["tool"] = "spawn_agent"
    run = runner.run(step(ANSWERS[claim.action], **on), **where, **(registered(runner, where) if is_synced else {}))
    answered = [note for note in run.notes if note["applied"] == claim.action]
    assert answered, f"the hook never gave this answer in {run}"
    assert all(claim.action in note["event"]["can"] for note in answered)
    assert all(note["event"]["caller"] == runner.caller for note in run.notes)
    effect(run, control, claim, runner.agent)
