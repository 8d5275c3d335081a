"""HOOKONCE_TRACE is the same in every SDK, and never changes an answer."""

import json
import os
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import hookonce
from conformance.corpus import payload
from sdks.tests.drivers import PROCESSES, environment
from sdks.tests.packages import IS_WINDOWS
from tests.test_hook_process import EXIT_CODE_GATE, GATE, is_refused

pytestmark = pytest.mark.parametrize("sdk", PROCESSES)
TRACED = {"HOOKONCE_TRACE": "trace", "API_KEY": "sesame"}
# /sys is read-only for root too.
UNWRITABLE = ["no|name"] if IS_WINDOWS else ["/dev/full", "/sys/trace", "unread-pipe"]
WAIT_AND_RUN = "import os, subprocess, sys; os.read(0, 1); sys.exit(subprocess.call(sys.argv[1:]))"


def lines(folder):
    return [json.loads(line) for line in (folder / "trace").read_text("utf-8").splitlines()]


@pytest.mark.core
def test_each_call_appends_one_private_line(run, tmp_path):
    call = payload(GATE.name, {"tool_input": {"command": 'echo "é"\n'}})
    before = time.time() * 1000
    done = run(call.stdin, "probe", "block", "approve", env=TRACED)
    run(call.stdin, "probe", "crash", "block", env=TRACED)
    run(b"not json", "probe", "block", "block", env=TRACED)
    answered, crashed, unreadable = lines(tmp_path)
    assert before - 100 <= answered["time"] <= answered.pop("time") + answered.pop("durationMs") <= time.time() * 1000
    event = hookonce.parse(call.stdin, env=environment(tmp_path, {})).to_dict()
    assert answered == {
        "hookonceTrace": 1,
        "answer": {"action": "block", "message": 'echo "é"\n'},
        "response": {"stdout": done.stdout, "stderr": "", "exitCode": 0, "applied": "block", "warnings": []},
        "payload": event.pop("raw"),
        "event": event,
    }
    assert ("boom" in crashed["error"], "answer" in crashed, crashed["payload"]) == (True, False, call.data)
    assert ("not a JSON object" in unreadable["error"], unreadable["response"]["applied"]) == (True, "block")
    assert "sesame" not in (tmp_path / "trace").read_text("utf-8")
    if not IS_WINDOWS:  # there, a file has its folder's permissions
        assert stat.S_IMODE((tmp_path / "trace").stat().st_mode) == 0o600


def test_without_the_variable_nothing_is_written(run, tmp_path):
    for env in ({}, {"HOOKONCE_TRACE": ""}):
        assert run(GATE.stdin, "probe", "block", "approve", env=env).stderr == "stray\n"
    assert [path for path in tmp_path.iterdir() if not path.name.startswith(".")] == []


@pytest.mark.parametrize("path", ["missing/trace", ".", *UNWRITABLE])
def test_a_trace_that_cannot_be_written_changes_no_answer(run, tmp_path, path):
    if path == "unread-pipe":
        os.mkfifo(tmp_path / path)
    done = run(GATE.stdin, "probe", "block", "approve", env={"HOOKONCE_TRACE": path})
    assert (is_refused(done), done.returncode, "cannot write the trace" in done.stderr) == (True, 0, True)
    done = run(EXIT_CODE_GATE.stdin, "probe", "block", "approve", env={"HOOKONCE_TRACE": path})
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "touch marker\n")


def test_64_hooks_at_once_lose_and_mix_no_line(start, tmp_path):
    commands = [f"{number} {'x' * 20_000}" for number in range(64)]  # more than any stream's buffer
    stdins = [payload(GATE.name, {"tool_input": {"command": text}}).stdin for text in commands]
    # Each gate waits for a line, so that the hooks start together however slowly the gates did.
    gate = [sys.executable, "-Sc", WAIT_AND_RUN] if IS_WINDOWS else ["/bin/sh", "-c", 'read -r line && exec "$@"', "sh"]
    processes = [start("probe", "block", "approve", env=TRACED, before=gate) for _ in commands]
    with ThreadPoolExecutor(len(processes)) as threads:  # a pipe on Windows holds less than one payload
        list(threads.map(lambda process, stdin: process.communicate(b"\n" + stdin, timeout=300), processes, stdins))
    assert {process.returncode for process in processes} == {0}
    assert sorted(line["answer"]["message"] for line in lines(tmp_path)) == sorted(commands)
