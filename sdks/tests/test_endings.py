"""The ways in which a compiled hook can end. Those of JavaScript are in test_typescript_endings.py."""

import json
import sys

import pytest

from conformance.corpus import payload
from sdks.tests.systems import needs_other_toolchains
from tests.test_hook_process import EXIT_CODE_GATE, GATE, is_refused

pytestmark = needs_other_toolchains
both_policies = pytest.mark.parametrize("on_error", ["approve", "block"])
STOP = payload("claude-code/Stop")


def each(**endings):
    pairs = [(sdk, ending) for sdk, names in endings.items() for ending in names.split()]
    return pytest.mark.parametrize(("sdk", "ending"), pairs)


def supervisor(on_error):
    return [sys.executable, "-m", "hookonce", "run", "--on-error", on_error, "--"]


@both_policies
@each(
    go="goexit engine-panic engine-garbage",
    rust="own-hook own-hook-abort abort overflow thread thread-then-wait",
    dotnet="status exit-code unprintable thread task",
)
def test_a_bad_end_gets_on_error(run, ending, on_error):
    done = run(GATE.stdin, "endings", ending, on_error)
    assert (is_refused(done), "hookonce: " in done.stderr) == (on_error == "block", True), done
    assert on_error == "block" or done.returncode == 0


@each(go="answer", rust="answer", dotnet="answer observed-task clean-end")
def test_a_good_end_does_not(run, ending):
    done = run(GATE.stdin, "endings", ending, "block")
    assert (done.returncode, is_refused(done), "hookonce: " in done.stderr) == (0, False, False), done


@each(rust="thread-then-block", dotnet="task-then-block reset-then-block throw-at-exit-then-block")
def test_a_fault_on_the_side_does_not_void_a_block(run, ending):
    done = run(EXIT_CODE_GATE.stdin, "endings", ending, "approve")
    assert (done.returncode, done.stderr) == (2, "No.\n")


@each(go="answer crash goexit", rust="answer crash own-hook thread", dotnet="answer crash task")
def test_the_handlers_own_clean_up_runs(run, tmp_path, ending):
    run(GATE.stdin, "endings", ending, "block")
    assert (tmp_path / "log").read_text() == "kept"


@both_policies
@each(go="exit thread deadlock read-panic", rust="segfault", dotnet="fail-fast")
def test_a_supervisor_covers_what_the_process_cannot_see(run, ending, on_error):
    done = run(GATE.stdin, "endings", ending, "approve", before=supervisor(on_error))
    assert (is_refused(done), "hookonce: " in done.stdout) == (on_error == "block", True), done


@each(go="thread read-panic")
def test_gos_own_exit_code_refuses_only_for_a_guard_at_a_gate(run, ending):
    assert is_refused(run(GATE.stdin, "endings", ending, "block"))
    assert not is_refused(run(GATE.stdin, "endings", ending, "approve"))
    assert run(STOP.stdin, "endings", ending, "block").returncode != 2  # which would keep the agent working


@each(go="deadlock")
def test_a_guard_in_a_deadlock_is_refused_at_its_deadline(run, ending):
    done = run(GATE.stdin, "endings", ending, "block", env={"HOOKONCE_TIMEOUT": "1"})
    assert "within 500 ms" in json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"]
