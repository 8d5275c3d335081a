"""Every SDK and the raw module pass the one corpus, and agree with Python where it is silent."""

import json
import shutil
import subprocess
import sys

import pytest

from codegen import ROOT
from codegen.binaries import write_binaries
from conformance.corpus import agrees, cases, event_differences, payload_of, response_of
from hookonce import block
from hookonce._core.answer import answer_problem
from sdks.tests.drivers import SDKS, case, outcomes
from sdks.tests.packages import LANGUAGES, copy_sdks
from sdks.tests.systems import needs_other_toolchains
from tests.test_agent_data import add_guide_agent
from tests.test_decoding import FORMS, nested

everywhere = pytest.mark.parametrize("implementation", ["wasm", *SDKS])


def run_cases(implementation, wanted):
    batch = [case(payload_of(each).stdin, payload_of(each).env, each.get("answer")) for each in wanted]
    results = outcomes(implementation, batch)
    assert len(results) == len(wanted) > 0
    return zip(wanted, results)


def comparable(result):
    """Go has "" for absent text. Only the typed part of an output is compared."""
    event = {key: value for key, value in result.get("event", {}).items() if value != ""}
    event["output"] = [event.get("output", {}).get(key) for key in ("text", "exitCode")]
    error = result.get("error", {})
    return event, result.get("response"), error.get("kind"), error.get("message", "").split("not valid JSON")[0]


@everywhere
def test_events(implementation):
    for wanted, result in run_cases(implementation, cases("events")):
        if "error" in wanted:
            assert agrees(result["error"]["message"], wanted["error"])
        else:
            assert event_differences(result["event"], wanted["event"]) == {}, wanted["payload"]
            assert result.get("canBlock") in (None, "block" in result["event"]["can"])


@everywhere
def test_answers(implementation):
    # An SDK's functions cannot build a malformed answer.
    wanted = [each for each in cases("answers") if implementation == "wasm" or not answer_problem(each["answer"])]
    for each, result in run_cases(implementation, wanted):
        if "error" in each:
            assert result["error"]["kind"] == "AnswerError"
        else:
            assert agrees(response_of(result["response"]), each["response"]), each


@everywhere
def test_whole_events_and_errors_are_pythons(implementation):
    odd = [*FORMS.values(), b"", b"not json", b'{"a":', b'{"a" 1}', b'{"a":"\\udc88\xff"}', nested(256).encode()]
    batch = [case(stdin, answer=block('é\n"\\')) for stdin in [*odd, nested(257).encode()]]
    batch += [case(payload_of(each).stdin, payload_of(each).env, block("no")) for each in cases("events")]
    batch.append(case(FORMS["CRLF"], caller="codex"))
    for own, pythons in zip(outcomes(implementation, batch), outcomes("python", batch)):
        assert comparable(own) == comparable(pythons)


@needs_other_toolchains
def test_an_agent_added_as_data_is_in_every_sdk(tmp_path):
    copy_sdks(ROOT, tmp_path / "sdks")
    for name in ("agents", "src", "codegen", "live/generated"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("tools.toml", "schema.json"):
        shutil.copy(ROOT / name, tmp_path)
    add_guide_agent(tmp_path)
    subprocess.run([sys.executable, "-m", "codegen"], cwd=tmp_path, check=True)
    write_binaries(tmp_path)
    stdin = {"acme_version": 1, "hook": "before_call", "call": {"name": "sh", "args": {"line": "ls"}}}
    batch = [case(json.dumps(stdin).encode(), answer=block("no"))]
    for implementation in ["wasm", *LANGUAGES]:
        assert outcomes(implementation, batch)[0]["event"]["caller"] == "unknown"
        [result] = outcomes(implementation, batch, tmp_path)
        assert (result["event"]["caller"], result["event"]["commands"]) == ("acme", ["ls"]), implementation
        assert result["response"]["stdout"] == '{"verdict":"stop","why":"no"}'
