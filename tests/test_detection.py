import pytest

from conformance.corpus import cases, payload, payload_of
from hookonce import approve, ask, block, halt, modify, parse, render
from tests.agent_rules import AGENTS, OBEY_UNKNOWN_BLOCK, grants, refuses

CASES = [case for case in cases("events") if "event" in case and not case.keys() & {"set", "env"}]
KNOWN = [case for case in CASES if case["event"]["caller"] != "unknown"]
REAL = [case for case in KNOWN if "short-form" not in case["payload"]]
FOREIGN = [case for case in CASES if case not in KNOWN]
# Each agent's variables: all that its hooks get, and so all that an agent inside it could inherit.
INHERITED = {payload_of(case).agent: payload_of(case).env for case in reversed(REAL)}
INHERITED.update({case["payload"]: payload_of(case).env for case in FOREIGN})
LOOKALIKES = ["qwen-code", "grok", "droid", "mistral-vibe", "kimi-code", "goose", "openhands", "crush", "auggie"]
NEW_KEYS = {"novel": {"type": "x", "tool": "y"}, "schema_version": 2, "trace_id": "abc", "flags": [None]}
each_payload = pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["payload"])
each_real_payload = pytest.mark.parametrize("case", REAL, ids=lambda case: case["payload"])


def told(data, env):
    event = parse(data, env=env)
    return event.caller, event.event


def expected(case):
    return case["event"]["caller"], case["event"]["event"]


def check_with_another_agents_variables_inherited(case):
    call = payload_of(case)
    everything = {name: value for env in INHERITED.values() for name, value in env.items()}
    for env in [*INHERITED.values(), everything]:
        assert told(call.data, {**env, **call.env}) == expected(case), env


def check_with_unknown_keys_added(case):
    call = payload_of(case)
    assert told({**NEW_KEYS, **call.data}, call.env) == expected(case)


@each_payload
def test_nothing_extra_changes_the_caller(case):
    check_with_unknown_keys_added(case)
    check_with_another_agents_variables_inherited(case)


def check_with_no_environment(case):
    assert told(payload_of(case).data, {}) == expected(case)


def check_a_forced_caller_finds_its_own_dialect(case):
    call = payload_of(case)
    assert parse(call.data, caller=call.agent, env=call.env) == parse(call.data, env=call.env)


@pytest.mark.parametrize(
    "case", [case for case in REAL if case["event"]["event"] == "tool:before"], ids=lambda case: case["payload"]
)
def test_a_gate_is_safe_whatever_the_hint(case):
    """An entry made for one agent is run by others, and its hint is inherited."""
    call = payload_of(case)
    for env in [{}, *({**call.env, "HOOKONCE_CALLER": agent} for agent in AGENTS)]:
        event = parse(call.data, env=env)
        assert event.caller == call.agent
        for answer in (block("no"), halt("no"), ask("sure?"), approve(), modify({"command": "other"})):
            response = render(event, answer)
            assert not grants(call.agent, response.stdout)
            is_refusal = response.applied in ("block", "halt")
            assert refuses(call.agent, response.stdout, response.stderr, response.exit_code) == is_refusal
            assert is_refusal or answer["action"] not in ("block", "halt")


def check_no_hint_mixes_up_the_agents_that_look_like_claude_code_with_the_others(case):
    call = payload_of(case)
    for hint in AGENTS if call.agent in LOOKALIKES else LOOKALIKES:
        assert told(call.data, {**call.env, "HOOKONCE_CALLER": hint}) == expected(case), hint


@each_real_payload
def test_a_real_payload_tells_its_caller(case):
    check_with_no_environment(case)
    check_no_hint_mixes_up_the_agents_that_look_like_claude_code_with_the_others(case)
    check_a_forced_caller_finds_its_own_dialect(case)


@pytest.mark.parametrize("case", FOREIGN, ids=lambda case: case["payload"])
def test_a_lookalike_is_not_taken_for_a_known_agent(case):
    call = payload_of(case)
    for env in ({}, {**INHERITED["claude-code"], **call.env}):
        assert parse(call.data, env=env).caller == "unknown"


def test_the_block_for_an_unknown_caller_stops_all_agents_but_two():
    response = render(parse({"event": "before_tool", "tool": "x"}), block("no"))
    stopped = [agent for agent in AGENTS if refuses(agent, response.stdout, response.stderr, response.exit_code)]
    assert stopped == OBEY_UNKNOWN_BLOCK
    assert "unknown" in response.warnings[0]


def test_a_payload_that_several_agents_could_send_gets_the_answer_that_is_safe_under_all():
    bare = {"session_id": "s", "cwd": "/p", "hook_event_name": "PreToolUse", "tool_name": "mcp__a__b", "tool_input": {}}
    for answer in (ask("sure?"), modify({"a": 1})):
        response = render(parse(bare), answer)
        assert all(refuses(agent, response.stdout, "", 0) for agent in ("claude-code", "pi", "codex"))


def test_forcing_overrules_the_payload():
    assert parse(payload("claude-code/PreToolUse-Bash").data, caller="codex").caller == "codex"


def test_forcing_an_agent_without_data_names_the_choices():
    with pytest.raises(ValueError, match=r"'acme'.*claude-code"):
        parse({}, caller="acme")
