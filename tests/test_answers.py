import json
from pathlib import Path

import pytest

import hookonce
from conformance.corpus import cases, payload, payload_of
from hookonce import AnswerError, HookEvent, parse, render
from tests.agent_rules import grants, keeps_working

PAYLOADS = [payload_of(case) for case in cases("events") if "event" in case and "set" not in case]
STOPS = ("turn:stop", "agent:stop")
EXTRAS = {"context": "CONTEXT", "notice": "NOTICE"}


def event_of(name, **changes):
    call = payload(name, changes)
    return parse(call.data, env=call.env)


def valid_answers(event):
    answers = [hookonce.approve(), hookonce.block("WHY"), hookonce.context("CONTEXT"), hookonce.halt("WHY")]
    if event.event in ("tool:before", "permission:request"):
        answers += [hookonce.ask("WHY"), hookonce.skip_prompt()]
    if event.event == "tool:after":
        answers.append(hookonce.replace_output("WHY"))
    return [*answers, hookonce.keep_working("WHY")] if event.event in STOPS else answers


def check_no_answer_is_weakened_in_silence(call):
    event = parse(call.data, env=call.env)
    for answer in valid_answers(event):
        action = answer["action"]
        response = render(event, answer)
        if event.caller != "unknown":
            assert (response.applied == action) == event.can(action)
        assert response.applied == action or response.warnings
        assert grants(call.agent, response.stdout) == (response.applied == "skip_prompt")
        if "message" in answer:
            assert "WHY" in response.stdout + response.stderr
        full = render(event, {**answer, **EXTRAS})
        assert "NOTICE" in full.stdout or ("NOTICE" in full.stderr and "NOTICE" in "".join(full.warnings))
        assert "CONTEXT" in full.stdout + full.stderr or full.warnings
        if event.event in STOPS:
            is_asked = full.applied in ("block", "keep_working") and action in ("block", "keep_working")
            assert keeps_working(full.stdout, full.exit_code) == is_asked


def check_an_event_survives_its_wire_form(call):
    event = parse(call.data, env=call.env)
    again = HookEvent(json.loads(json.dumps(event.to_dict())))
    assert event.raw == call.data
    assert vars(again) == vars(event)
    assert render(again, hookonce.block("no")) == render(event, hookonce.block("no"))


def check_a_modify_runs_or_blocks(call):
    event = parse(call.data, env=call.env)
    if event.event != "tool:before":
        return
    for key in [key for key, value in event.input.items() if isinstance(value, str)]:
        response = render(event, hookonce.modify({**event.input, key: "CHANGED"}))
        assert "CHANGED" in response.stdout + response.stderr
        assert response.applied in (("modify", "block") if event.can("modify") else ("block",))


@pytest.mark.parametrize("call", PAYLOADS, ids=lambda call: call.name)
def test_the_answers_to_each_payload(call):
    check_no_answer_is_weakened_in_silence(call)
    check_an_event_survives_its_wire_form(call)
    check_a_modify_runs_or_blocks(call)


def test_arguments_that_modify_leaves_alone_come_back_as_they_were():
    rest = '"big":123456789012345678901234567890,"far":1e999,"fine":0.10000000000000000555,"one":1.0,"zero":-0,'
    rest += f'"long":{"9" * 5000},"nested":{{"b":[true,null,1],"a":"\\u00e9"}}'
    text = payload("claude-code/PreToolUse-Bash", {"tool_input": "HERE"}).stdin.decode()
    event = parse(text.replace('"HERE"', f'{{{rest},"command":"a"}}'))
    for changes in ({"command": "b"}, {**event.input, "command": "b"}):
        assert f'"updatedInput":{{{rest},"command":"b"}}' in render(event, hookonce.modify(changes)).stdout


def test_input_changed_in_place_is_a_change_and_leaves_raw_alone():
    event = event_of("hermes/pre_tool_call-todo")
    event.input["todos"][0]["content"] = "changed"
    assert render(event, hookonce.modify(event.input)).applied == "block"
    assert event.raw["tool_input"]["todos"][0]["content"] == "x"


def test_true_is_not_one():
    event = event_of("hermes/pre_tool_call-terminal", tool_input={"command": "a", "pty": 1})
    assert render(event, hookonce.modify({"pty": True})).applied == "block"


@pytest.mark.parametrize(("length", "warned"), [(10_000, False), (10_001, True)])
def test_a_long_context_is_sent_whole_with_a_warning(length, warned):
    response = render(event_of("claude-code/SessionStart"), hookonce.context("x" * length))
    assert json.loads(response.stdout)["hookSpecificOutput"]["additionalContext"] == "x" * length
    assert ["10000" in warning and "Claude Code" in warning for warning in response.warnings] == [True] * warned


def test_a_lone_surrogate_in_a_message_cannot_void_the_answer():
    response = render(event_of("codex/PreToolUse-Bash"), {"action": "block", "message": "a\udc88b"})
    assert "a\\ufffdb" in response.stdout


@pytest.mark.parametrize(
    ("build", "named"),
    [
        (lambda: hookonce.block(42), "'message' of block must be text"),
        (lambda: hookonce.modify("ls"), "'input' of modify must be an object"),
        (lambda: hookonce.modify({"file_path": Path("a")}), "Path"),
        (lambda: hookonce.modify({"n": float("nan")}), "nan"),
        (lambda: hookonce.modify({1: "a"}), "keys must be text"),
        (lambda: hookonce.context(None), "context needs 'context'"),
        (lambda: hookonce.native({"a": 1}), "'stdout' of native must be text"),
        (lambda: hookonce.native("", exit_code=True), "whole number"),
    ],
)
def test_a_wrong_answer_is_refused_where_it_is_built(build, named):
    with pytest.raises(AnswerError, match=named):
        build()


def test_answers_are_plain_data():
    assert hookonce.block("no", notice="hi") == {"action": "block", "message": "no", "notice": "hi"}
    assert hookonce.native("x", exit_code=2) == {"action": "native", "stdout": "x", "stderr": "", "exitCode": 2}


def test_files_and_output_have_snake_case_fields():
    event = event_of("copilot/postToolUse-edit")
    assert (event.files[0].path, event.files[0].access, event.files[0].new_text) == (event.paths[0], "write", "ALPHA")
    assert (event.output.exit_code, event_of("copilot/postToolUse-bash-failed").output.exit_code) == (None, 3)
    with pytest.raises(AttributeError, match="exitcode"):
        _ = event.output.exitcode


def test_a_misspelt_action_is_an_error_not_a_no():
    with pytest.raises(ValueError, match="'deny' is no action"):
        event_of("codex/PreToolUse-Bash").can("deny")
