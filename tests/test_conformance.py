import json

import jsonschema
import pytest

from codegen import ROOT
from conformance.corpus import agrees, cases, event_differences, payload_names, payload_of, response_of
from hookonce import AnswerError, ParseError, parse, render

DEFINITIONS = json.loads((ROOT / "schema.json").read_bytes())["$defs"]


def validator(name):
    return jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": DEFINITIONS})


def event_of(case):
    call = payload_of(case)
    return parse(call.stdin, env=call.env)


@pytest.mark.parametrize("case", cases("events"), ids=lambda case: case.get("name", case["payload"]))
def test_event(case):
    if "error" in case:
        with pytest.raises(ParseError) as raised:
            event_of(case)
        assert agrees(str(raised.value), case["error"])
    else:
        wire = event_of(case).to_dict()
        assert event_differences(wire, case["event"]) == {}
        validator("HookEvent").validate(wire)


@pytest.mark.parametrize("case", cases("answers"), ids=lambda case: f"{case['payload']} {json.dumps(case['answer'])}")
def test_answer(case):
    if "error" in case:
        with pytest.raises(AnswerError):
            render(event_of(case), case["answer"])
        return
    validator("Answer").validate(case["answer"])
    response = render(event_of(case), case["answer"])
    actual = response_of({**vars(response), "exitCode": response.exit_code})
    assert agrees(actual, case["response"]), actual


def test_every_payload_has_a_case():
    assert sorted(case["payload"] for case in cases("events") if "set" not in case) == payload_names()


@pytest.mark.parametrize(
    ("actual", "expected"),
    [("ab", "a"), ("ab", "b*"), ({"a": 1, "b": 2}, {"a": 1}), ([1, 2], [1]), (1, True), (None, "*"), ("", None)],
)
def test_the_comparison_sees_a_difference(actual, expected):
    assert not agrees(actual, expected)
