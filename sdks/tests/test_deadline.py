"""A guard cannot be passed by making it slow."""

import contextlib
import json
import subprocess
import time

import pytest

from conformance.corpus import payload
from sdks.tests.drivers import OTHER_RUNTIMES, PROCESSES
from sdks.tests.packages import IS_WINDOWS
from sdks.tests.systems import TWO_SLEEPS
from tests.agent_rules import keeps_working
from tests.test_hook_process import EXIT_CODE_GATE, GATE, finished, is_refused

every_sdk = pytest.mark.parametrize("sdk", PROCESSES)
ONE_SECOND = {"HOOKONCE_TIMEOUT": "1"}
LINGERING = f"echo yes > started && {TWO_SLEEPS}"


@every_sdk
@pytest.mark.parametrize("on_error", ["approve", "block"])
def test_a_deadline_of_its_own(run, on_error):
    for call in (GATE, EXIT_CODE_GATE):
        done = run(call.stdin, "probe", "slow", on_error, "200")
        assert is_refused(done, call.agent) == (on_error == "block")
        assert "the hook did not answer within 200 ms" in done.stderr


@every_sdk
@pytest.mark.core
def test_a_guard_has_the_agents_deadline_unless_it_names_one(run):
    for own, limit in [((), 500), (("900",), 900)]:
        done = run(GATE.stdin, "probe", "slow", "block", *own, env=ONE_SECOND)
        assert (is_refused(done), f"within {limit} ms" in done.stderr) == (True, True)


# Bun and Deno have no way into a loop that `run` did not start.
@pytest.mark.parametrize("sdk", [sdk for sdk in PROCESSES if sdk not in OTHER_RUNTIMES])
def test_read_has_that_deadline_too(run):
    done = run(GATE.stdin, "probe", "read-slow", "block", env=ONE_SECOND)
    assert (is_refused(done), "within 500 ms" in done.stderr) == (True, True)


@pytest.mark.parametrize("sdk", ["deno-allow-all" if sdk == "deno" else sdk for sdk in PROCESSES])
@pytest.mark.core
def test_no_child_keeps_the_agent_waiting_for_the_end_of_stderr(run, tmp_path):
    done = run(GATE.stdin, "probe", "child", "block", env={"HOOKONCE_TIMEOUT": "4", "PROBE_SCRIPT": LINGERING})
    assert (is_refused(done), "within 3000 ms" in done.stderr) == (True, True)
    assert (tmp_path / "started").exists()


@every_sdk
def test_a_hook_that_is_no_guard_has_none(start):
    process = start("probe", "slow", "approve", env=ONE_SECOND)
    process.stdin.write(GATE.stdin)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(timeout=1.2)


@every_sdk
def test_a_deadline_never_keeps_a_stopping_agent_working(run, tmp_path):
    done = run(payload("claude-code/Stop").stdin, "probe", "slow", "block", "100", env={"HOOKONCE_TRACE": "trace"})
    assert not keeps_working(done.stdout, done.returncode)
    assert json.loads((tmp_path / "trace").read_text())["error"] == "the hook did not answer within 100 ms"


@every_sdk
def test_the_deadline_does_not_wait_for_a_large_input_to_be_parsed(start, tmp_path):
    stdin = payload(GATE.name, {"tool_input": {"command": "ls", "many": [[0]] * 400_000}}).stdin
    process = start("probe", "block", "block", env={**ONE_SECOND, "HOOKONCE_TRACE": "trace"})
    broken_pipe = OSError if IS_WINDOWS else BrokenPipeError
    with contextlib.suppress(broken_pipe), open(process.stdin.fileno(), "wb", closefd=False) as pipe:
        pipe.write(stdin[:-9])
        time.sleep(0.6)
        pipe.write(stdin[-9:])
    done = finished(process)
    assert (is_refused(done), "within 500 ms" in done.stderr) == (True, True)
    assert not any('"commands":["ls"]' in trace.read_text() for trace in tmp_path.glob("trace"))
