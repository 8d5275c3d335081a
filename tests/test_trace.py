"""HOOKONCE_TRACE in Python, and `hookonce trace`. sdks/tests has the stress tests, for every SDK."""

import json
import os
import stat

import pytest
from click.testing import CliRunner

from conformance.corpus import payload
from hookonce._cli import command_line

GATE = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "echo \x1b[2J [red]x"}})
# As version 1 stored it. Every later release must read this line.
VERSION_1 = (
    '{"hookonceTrace":1,"time":1798211057000,"durationMs":3,"answer":{"action":"ask","message":"Sure?"},'
    '"response":{"stdout":"","stderr":"","exitCode":0,"applied":"block","warnings":["Codex cannot ask."]},'
    '"event":{"event":"tool:before","caller":"codex","commands":["ls -l"]},"payload":{"turn_id":"1"}}\n'
)


def shown(*arguments, env=None):
    return CliRunner().invoke(command_line, ["trace", *map(str, arguments)], env={"HOOKONCE_TRACE": env})


def test_each_call_appends_a_private_line_without_the_environment(hook):
    trace = hook.folder / "trace.jsonl"
    env = {"HOOKONCE_TRACE": str(trace), "API_KEY": "SECRET"}
    done = hook.write("read(); respond(block('no'))").run(GATE, env)
    hook.write("read('block'); 1 / 0").run(GATE, env)
    first, second = map(json.loads, trace.read_text().splitlines())
    assert (first["payload"], first["answer"]) == (GATE.data, {"action": "block", "message": "no"})
    assert (first["event"]["caller"], first["response"]["stdout"]) == ("claude-code", done.stdout)
    assert "ZeroDivisionError" in second["error"]
    assert "SECRET" not in trace.read_text()
    assert os.name == "nt" or stat.S_IMODE(trace.stat().st_mode) == 0o600
    table = shown(env=str(trace)).output
    assert "echo \\x1b[2J [red]x" in table
    assert "error > block" in table


@pytest.mark.parametrize("place", ["a folder", "a missing folder", "a pipe that nobody reads"])
def test_a_trace_that_cannot_be_written_changes_no_answer(hook, place):
    path = {"a folder": hook.folder, "a missing folder": hook.folder / "no/trace"}.get(place, hook.folder / "pipe")
    if hasattr(os, "mkfifo"):
        os.mkfifo(hook.folder / "pipe")
    hook.write("read(); respond(block('no'))")
    plain, traced = hook.run(GATE), hook.run(GATE, {"HOOKONCE_TRACE": str(path)})
    assert (traced.stdout, traced.returncode) == (plain.stdout, plain.returncode)


@pytest.mark.core
def test_hooks_that_append_at_once_lose_no_line(hook):
    hook.write("""
        from hookonce._process.trace_file import append_to_trace
        sys.stdin.read()
        for number in range(300):
            assert append_to_trace("trace", f"{os.environ['WRITER']} {number}\\n") is None
    """)
    writers = [hook.start({"WRITER": name}) for name in "abcd"]
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.stderr.read() == b""
    written = (hook.folder / "trace").read_bytes().decode().split("\n")
    assert sorted(written) == sorted(["", *(f"{name} {number}" for name in "abcd" for number in range(300))])


def test_version_1_is_read(tmp_path):
    (tmp_path / "trace").write_text(VERSION_1)
    assert json.loads(shown(tmp_path / "trace", "--json").output) == [{"line": 1, **json.loads(VERSION_1)}]
    assert all(text in shown(tmp_path / "trace").output for text in ["codex", "ls -l", "ask > block", "cannot ask"])


def test_a_broken_line_is_named_and_hides_no_other(tmp_path):
    later = VERSION_1.replace('Trace":1', 'Trace":2')
    (tmp_path / "trace").write_text(f"[]\n{VERSION_1[:90]}{VERSION_1}{later}\n{VERSION_1}{VERSION_1[:90]}")
    output = shown(tmp_path / "trace").output
    assert output.count("ls -l") == 2
    for problem in [":1: it is no whole", ":2: an earlier record", ":3: it is of version 2", ":6: it is no whole"]:
        assert problem in output


def test_last_gives_the_newest(tmp_path):
    (tmp_path / "trace").write_text(VERSION_1 * 3)
    assert [each["line"] for each in json.loads(shown(tmp_path / "trace", "--last", 2, "--json").output)] == [2, 3]


def test_without_a_trace_it_says_what_to_do(tmp_path):
    assert "HOOKONCE_TRACE" in shown().output
    assert "no hook has written" in shown(tmp_path / "missing").output
