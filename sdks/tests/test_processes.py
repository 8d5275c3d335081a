"""Each SDK's hooks, as real processes built from its package."""

import json
import os
import time

import pytest

from conformance.corpus import payload
from sdks.tests.drivers import PROCESSES, SDKS, built_here
from sdks.tests.systems import windows_lacks
from tests.agent_rules import OBEY_UNKNOWN_BLOCK, keeps_working, refuses
from tests.test_hook_process import EXIT_CODE_GATE, GATE, finished, is_refused, running

OTHERS = built_here(*SDKS, "dotnet-own-engine")
every_sdk = pytest.mark.parametrize("sdk", OTHERS)
FAULTS = {"crash": "boom", "run-crash": "boom", "wrong": "wrong answer", "exit": "no answer"}


@pytest.mark.parametrize("sdk", SDKS)
def test_the_examples(run, tmp_path):
    for name in ("codex/PreToolUse-Bash", "windsurf/pre_run_command"):
        assert is_refused(run(running(name, "git push --force"), "block"), payload(name).agent)
        assert not is_refused(run(running(name, "git push"), "block"), payload(name).agent)
    modified = run(running("cline/PreToolUse-run_commands", "npm test"), "modify")
    assert json.loads(modified.stdout) == {"overrideInput": {"commands": ["pnpm test"]}}
    assert "pnpm" in json.loads(run(payload("hermes/pre_llm_call").stdin, "context").stdout)["context"]
    run(EXIT_CODE_GATE.stdin, "log")
    logged = json.loads((tmp_path / "agent-events.jsonl").read_text())
    assert logged == {"caller": "windsurf", "event": "tool:before", "commands": ["touch marker"]}


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(  # Go cannot see os.Exit, and its README says so
    ("sdk", "fault"), [(sdk, fault) for sdk in OTHERS for fault in FAULTS if (sdk, fault) != ("go", "exit")]
)
def test_on_error(run, fault, on_error):
    for call in (GATE, EXIT_CODE_GATE, payload("copilot/preToolUse-bash")):
        done = run(call.stdin, "probe", fault, on_error)
        assert is_refused(done, call.agent) == (on_error == "block")
        assert FAULTS[fault] in done.stderr


@every_sdk
def test_an_error_never_keeps_a_stopping_agent_working(run):
    done = run(payload("claude-code/Stop").stdin, "probe", "crash", "block")
    assert not keeps_working(done.stdout, done.returncode)
    assert "boom" in json.loads(done.stdout)["systemMessage"]


@every_sdk
@pytest.mark.core
def test_stray_output_stays_out_of_the_answer(run):
    done = run(GATE.stdin, "probe", "block", "approve")
    assert (is_refused(done), done.stderr) == (True, "stray\n")
    done = run(EXIT_CODE_GATE.stdin, "probe", "block", "approve")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "touch marker\n")


# Deno gives a child its own copy of stdout, and the README says so.
@pytest.mark.parametrize("sdk", [sdk for sdk in PROCESSES if sdk != "deno"])
@pytest.mark.core
def test_so_does_a_childs(run):
    env = {"PROBE_SCRIPT": "echo out && echo err >&2"}
    done = run(GATE.stdin, "probe", "child", "approve", env=env)
    assert (is_refused(done), sorted(done.stderr.split())) == (True, ["err", "out", "stray"])
    done = run(EXIT_CODE_GATE.stdin, "probe", "child", "approve", env=env)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "touch marker\n")


@every_sdk
@pytest.mark.core
def test_a_large_answer_is_written_whole_to_a_slow_reader(start):
    process = start("probe", "large", "approve")
    process.stdin.write(payload("gemini-cli/BeforeTool-glob").stdin)
    time.sleep(0.5)
    assert len(json.loads(process.communicate(timeout=60)[0])["reason"]) == 3_000_000


@every_sdk
def test_arguments_that_modify_leaves_alone_come_back_as_they_were(run):
    rest = '"z":123456789012345678901234567890,"far":1e999,"one":1.0,"nested":{"b":"\\u00e9","1":[-0]}'
    stdin = payload(GATE.name, {"tool_input": "HERE"}).stdin.replace(b'"HERE"', f'{{{rest},"command":"a"}}'.encode())
    assert f'"updatedInput":{{{rest},"command":"b"}}' in run(stdin, "probe", "echo", "block").stdout


@every_sdk
@pytest.mark.core
def test_input_in_two_pieces_with_the_pipe_left_open(start):
    stdin = json.dumps({**EXIT_CODE_GATE.data, "tool_info": {"command_line": "é中😀"}}, ensure_ascii=False).encode()
    cut = stdin.index("é".encode()) + 1
    process = start("probe", "block", "approve")
    process.stdin.write(stdin[:cut])
    time.sleep(0.3)
    process.stdin.write(stdin[cut:])
    assert finished(process).stderr == "é中😀\n"


@every_sdk
@pytest.mark.parametrize("on_error", ["approve", "block"])
def test_unreadable_input_gives_one_line_and_then_on_error(run, on_error):
    for stdin, cause in [(b"", "empty"), (b"not json", "not a JSON"), (b'{"a":', "cut off"), (b'{"a":' * 999, "deep")]:
        done = run(stdin, "probe", "block", on_error)
        assert [cause in line for line in done.stderr.splitlines()] == [True]
        assert all(
            refuses(agent, done.stdout, done.stderr, done.returncode) == (on_error == "block")
            for agent in OBEY_UNKNOWN_BLOCK
        )


@every_sdk
def test_input_that_is_too_large_is_refused_and_drained(start):
    process = start("probe", "block", "block")
    with open(process.stdin.fileno(), "wb", closefd=False) as pipe:
        pipe.write(GATE.stdin.replace(b"echo hi", b"x" * 65 * 2**20, 1))  # a broken pipe would raise
    done = finished(process)
    assert (is_refused(done), "too large" in done.stderr) == (True, True)


@every_sdk
@pytest.mark.core
def test_a_silent_pipe_does_not_hang(start):
    done = finished(start("probe", "block", "block"))
    assert (done.returncode, "nothing came" in done.stderr) == (2, True)


@every_sdk
@windows_lacks("pty")
def test_nor_does_a_terminal(start):
    keyboard, terminal = os.openpty()
    done = finished(start("probe", "block", "block", stdin=terminal))
    assert (done.returncode, "To try it" in done.stderr) == (2, True)
    os.close(keyboard), os.close(terminal)


@pytest.mark.parametrize("sdk", built_here("typescript", "go"))
def test_the_shipped_module_runs_on_a_runtime_of_the_users(run):
    done = run(GATE.stdin, "probe", "own-runtime", "approve")
    assert is_refused(done)
    assert {"own parse", "own serialize"} <= set(done.stderr.splitlines())


@pytest.mark.parametrize("sdk", built_here("typescript", "go", "dotnet"))
@pytest.mark.parametrize(("on_error", "code"), [("approve", 0), ("block", 2)])
def test_a_broken_engine_of_the_users_does_what_on_error_says(start, on_error, code):
    process = start("probe", "broken-engine", on_error)
    process.stdin.write(EXIT_CODE_GATE.stdin)  # and stays open, so that it is scanned
    assert (process.wait(timeout=60), b"boom" in process.stderr.read()) == (code, True)
