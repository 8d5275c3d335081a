"""A guard cannot be passed by making it slow. No test here is timed: without the deadline each would hang."""

import json

import pytest

from hookonce import parse
from tests.systems import windows_lacks

GATE = {
    "session_id": "s",
    "transcript_path": "/home/dev/.claude/projects/p/s.jsonl",
    "hook_event_name": "PreToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "touch marker"},
}
CODEX_GATE = {**GATE, "turn_id": "1", "model": "m", "transcript_path": None}
STOP = {**GATE, "hook_event_name": "Stop"}
STUCK = {
    "a loop": "while True: pass",
    "a sleep": "time.sleep(600)",
    "a regular expression": "re.match('(a+)+$', 'a' * 80 + 'b')",
    "a loop that catches everything": "while True:\n        try: time.sleep(600)\n        except BaseException: pass",
}


def handler(body):
    return f"import re, signal, threading, time\ndef handle(event):\n    {body}\n"


def decision(done):
    return json.loads(done.stdout).get("hookSpecificOutput", {}).get("permissionDecision")


@pytest.mark.parametrize(
    ("timeout", "expected"),
    [("1", 500), ("5", 4000), ("30", 28000), ("007", 6000)]
    + [(wrong, 598000) for wrong in ["", "0", "-5", "1.5", "1x1", " 5", "\u0665", "9" * 30]],
)
def test_the_deadline_comes_before_the_agents_timeout(timeout, expected):
    assert parse(CODEX_GATE, env={"HOOKONCE_TIMEOUT": timeout}).deadline_ms == expected


def test_only_a_gate_has_a_deadline():
    assert parse(STOP).deadline_ms is None


@pytest.mark.core
@pytest.mark.parametrize("body", STUCK.values(), ids=STUCK)
def test_a_stuck_guard_blocks(hook, body):
    done = hook.write(handler(body) + "run(handle, 'block', deadline=0.05)").run(json.dumps(GATE).encode())
    assert (decision(done), done.returncode) == ("deny", 0)
    assert "did not answer within 50 ms" in done.stdout


@pytest.mark.parametrize(
    "start",
    [
        "run(handle, 'block')",
        "handle(read('block'))",
        "signal.signal(getattr(signal, 'SIGALRM', signal.SIGTERM), print); run(handle, 'block')",
        pytest.param(
            "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM]); run(handle, 'block')",
            marks=windows_lacks("signal mask"),
        ),
        "threading.Thread(target=run, args=(handle, 'block')).start()",
    ],
)
def test_a_guard_has_the_agents_limit_by_default(hook, start):
    done = hook.write(handler("time.sleep(600)") + start).run(json.dumps(GATE).encode(), {"HOOKONCE_TIMEOUT": "1"})
    assert decision(done) == "deny"
    assert "within 500 ms" in done.stdout


@pytest.mark.parametrize(("payload", "on_error"), [(GATE, "approve"), (STOP, "block")])
def test_elsewhere_a_deadline_only_tells_the_person(hook, payload, on_error):
    done = hook.write(handler("time.sleep(600)") + f"run(handle, {on_error!r}, 0.05)").run(json.dumps(payload).encode())
    assert json.loads(done.stdout) == {"systemMessage": "hookonce: the hook did not answer within 50 ms"}


def test_a_hook_that_is_no_guard_may_take_its_time(hook):
    hook.write(handler("time.sleep(0.6); return block('late')") + "run(handle, 'approve')")
    assert "late" in hook.run(json.dumps(GATE).encode(), {"HOOKONCE_TIMEOUT": "1"}).stdout


def test_a_hook_that_hangs_after_its_answer_ends_with_that_answer(hook):
    body = "threading.Thread(target=time.sleep, args=(600,)).start(); return native('out', 'err', 2)"
    done = hook.write(handler(body) + "run(handle, 'block', 2)").run(json.dumps(GATE).encode())
    assert (done.stdout, done.stderr, done.returncode) == ("out", "err", 2)


@pytest.mark.parametrize("deadline", ["0", "-1", "'5'", "float('nan')"])
def test_a_wrong_deadline_does_not_switch_a_guard_off(hook, deadline):
    done = hook.write(handler("pass") + f"run(handle, 'block', {deadline})").run(json.dumps(GATE).encode())
    assert decision(done) == "deny"


def test_an_endless_deadline_is_none(hook):
    done = hook.write(handler("pass") + "run(handle, 'block', float('inf'))").run(json.dumps(GATE).encode())
    assert (done.stdout, done.returncode) == ("", 0)


def test_a_later_deadline_replaces_the_default(hook):
    hook.write(handler("time.sleep(0.7); return block('OWN')") + "read('block'); run(handle, 'block', 50)")
    assert "OWN" in hook.run(json.dumps(GATE).encode(), {"HOOKONCE_TIMEOUT": "1"}).stdout


@pytest.mark.core
@pytest.mark.parametrize(
    "starting",
    [
        "os.system(f'{sys.executable} child.py')",
        "subprocess.call([sys.executable, 'child.py'], close_fds=False)",
        "subprocess.Popen([sys.executable, 'child.py'], close_fds=False); re.match('(a+)+$', 'a' * 80 + 'b')",
    ],
    ids=["system", "call", "in the background"],
)
@pytest.mark.slow
def test_no_child_keeps_the_agent_waiting_for_the_end_of_the_outputs(hook, starting):
    sleeping = "[sys.executable, '-c', 'import time; time.sleep(100)']"
    child = f"import subprocess, sys\nprint('STARTED', flush=True)\nsubprocess.call({sleeping}, close_fds=False)"
    (hook.folder / "child.py").write_text(child)
    done = hook.write(handler(f"import subprocess; {starting}") + "run(handle, 'block', 3)").run(
        json.dumps(GATE).encode()
    )
    assert (decision(done), done.stderr.split()[0]) == ("deny", "STARTED")


@pytest.mark.parametrize("start", ["run(handle, 'block', 1)", "handle(read('block'))"])
@pytest.mark.slow
def test_a_handler_that_wakes_does_not_cut_the_ending_of_its_children_short(hook, start):
    slow_ending = """
def end():
    open("release", "w").close()
    time.sleep(0.5)
    os.mkdir("ended")
sys.modules["hookonce._process.exchange"]._end_descendants = end
signal.signal(getattr(signal, "SIGALRM", signal.SIGTERM), print)
"""
    hook.write(handler("while not os.path.exists('release'): time.sleep(0.01)") + slow_ending + start)
    assert decision(hook.run(json.dumps(GATE).encode(), {"HOOKONCE_TIMEOUT": "2"})) == "deny"
    assert (hook.folder / "ended").exists()


def test_input_that_takes_long_to_read_does_not_pass_a_guard(hook):
    slow_core = "import hookonce, time\nhookonce.parse_payload = lambda *_: time.sleep(600)\n"
    stdin = json.dumps({**GATE, "tool_input": {"command": "x" * 1_000_000}}).encode()
    done = hook.write(slow_core + "read('block')").run(stdin, {"HOOKONCE_TIMEOUT": "2"})
    assert decision(done) == "deny"
    assert "within 1000 ms" in done.stdout


def test_a_large_input_that_turns_out_to_be_no_gate_has_no_deadline(hook):
    stdin = json.dumps({"last_assistant_message": "x" * 1_000_000, **STOP}).encode()
    hook.write("import time; read('block'); time.sleep(2.2); respond(block('OWN'))")
    assert "OWN" in hook.run(stdin, {"HOOKONCE_TIMEOUT": "3"}).stdout
