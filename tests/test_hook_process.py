"""`read`, `respond` and `run`, in real processes."""

import io
import json
import os
import subprocess
import sys
import time

import pytest

import hookonce
from conformance.corpus import payload
from hookonce._core.failure import render_failure, salvage_event
from tests.agent_rules import AGENTS, OBEY_UNKNOWN_BLOCK, grants, keeps_working, refuses
from tests.machine import wait_until
from tests.systems import either, windows_lacks

GATE = payload("claude-code/PreToolUse-Bash")
EXIT_CODE_GATE = payload("windsurf/pre_run_command")
SHELL_CALLS = {
    "claude-code/PreToolUse-Bash": "echo hi > out.txt; echo hi",
    "codex/PreToolUse-Bash": "touch marker",
    "gemini-cli/BeforeTool-run_shell_command": "echo hi",
    "copilot/preToolUse-bash": "echo hi",
    "cline/PreToolUse-run_commands": "echo hi",
    "hermes/pre_tool_call-terminal": "echo hi > out.txt; env > shell-env.txt",
    "cursor/preToolUse-Shell": "touch marker",
    "windsurf/pre_run_command": "touch marker",
}
GATES = [payload(name) for name in [*SHELL_CALLS, "devin/PreToolUse-exec", "pi/PreToolUse-bash"]]
FAULTS = {
    "raise KeyError('boom')": "KeyError: 'boom'",
    "sys.exit(1)": "exited with 1",
    "raise SystemExit('bad')": "exited with 'bad'",
    "raise KeyboardInterrupt": "KeyboardInterrupt",
    "respond({'action': 'allow'})": "wrong answer",
    "respond(keep_working('on'))": "wrong answer",
    "respond(block(42))": "wrong answer",
}
each_gate = pytest.mark.parametrize("call", GATES, ids=lambda call: call.agent)
needs_fork = windows_lacks("fork")


def running(name, command):
    return payload(name).stdin.replace(json.dumps(SHELL_CALLS[name]).encode(), json.dumps(command).encode())


def is_refused(done, agent="claude-code"):
    return refuses(agent, done.stdout, done.stderr, done.returncode)


def finished(process):
    """Waits with stdin still open."""
    with process:
        code = process.wait(timeout=60)
        return subprocess.CompletedProcess([], code, process.stdout.read().decode(), process.stderr.read().decode())


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("style", ["read({0!r})\n{1}", "def handler(event):\n  {1}\nrun(handler, {0!r})"])
def test_on_error_covers_every_way_to_fail(hook, style, fault, on_error):
    hook.write(style.format(on_error, fault))
    for call in (GATE, EXIT_CODE_GATE, payload("copilot/preToolUse-bash")):
        done = hook.run(call)
        assert is_refused(done, call.agent) == (on_error == "block")
        assert FAULTS[fault] in done.stderr


@each_gate
def test_a_crash_blocks_in_each_agents_own_dialect(hook, call):
    assert is_refused(hook.write("read('block')\n1 / 0").run(call), call.agent)
    done = hook.write("read()\n1 / 0").run(call)
    assert (is_refused(done, call.agent), grants(call.agent, done.stdout), done.returncode) == (False, False, 0)


@pytest.mark.parametrize("name", ["claude-code/Stop", "pi/Stop", "cursor/stop", "unknown/lookalike-Stop"])
def test_an_error_never_keeps_a_stopping_agent_working(hook, name):
    hook.write("run(lambda event: 1 / 0, on_error='block')")
    for stdin in (payload(name).stdin, payload(name).stdin[:-1]):
        done = hook.run(stdin)
        assert not keeps_working(done.stdout, done.returncode)
        assert "hookonce: the " in done.stderr


def test_the_person_is_told_through_the_agent(hook):
    done = hook.write("read()\n1 / 0").run(GATE)
    assert "ZeroDivisionError" in json.loads(done.stdout)["systemMessage"]
    assert 'hook.py", line 4' in done.stderr


@pytest.mark.parametrize("body", ["read('block')", "read('block'); sys.exit(0)", "run(lambda event: None, 'block')"])
def test_ending_without_an_answer_approves(hook, body):
    done = hook.write(body).run(payload("cursor/preToolUse-Shell"))
    assert (done.stdout, done.stderr, done.returncode) == ("{}", "", 0)


def test_a_misspelt_on_error_blocks(hook):
    done = hook.write("read('deny'); respond(approve())").run(GATE)
    assert is_refused(done)
    assert "on_error must be" in done.stdout


def test_respond_without_read(hook):
    assert is_refused(hook.write("respond(block('no'))").run(GATE))


@pytest.mark.parametrize("afterwards", ["respond(approve())", "pass", "sys.exit(1)", "1 / 0"])
@pytest.mark.parametrize("holding", ["", "held = open(__file__)"])
def test_the_first_answer_stands(hook, afterwards, holding):
    hook.write(f"{holding}\nread()\ntry:\n  respond(block('no'))\nexcept BaseException:\n  {afterwards}")
    assert (hook.run(EXIT_CODE_GATE).returncode, hook.run(EXIT_CODE_GATE).stderr) == (2, "no\n")
    assert is_refused(hook.run(payload("codex/PreToolUse-Bash")), "codex")


@pytest.mark.parametrize("env", [{}, {"PYTHONUNBUFFERED": "1"}])
@each_gate
def test_stray_output_cannot_corrupt_the_answer(hook, call, env):
    clean = hook.write("read(); respond(block('no'))").run(call)
    done = hook.write("""
        import atexit, subprocess
        print("early")
        read()
        print("late")
        print("complaint", file=sys.stderr)
        subprocess.call([sys.executable, "-c", "print('child')"])
        atexit.register(print, "last")
        respond(block("no"))
    """).run(call, env)
    assert (done.stdout, done.returncode) == (clean.stdout, clean.returncode)
    stray = set() if call.agent == "windsurf" else {"early", "late", "complaint", "child", "last"}
    assert set(done.stderr.split()) == stray | set(clean.stderr.split())


@pytest.mark.parametrize("ending", ["respond(block('no'))", "sys.exit(1)", "1 / 0", "pass"])
@pytest.mark.parametrize(
    "unfinished",
    [
        "log = open('log', 'w'); log.write('kept')\ndef cycle(): pass",
        "import atexit; atexit.register(save)",
        "import threading; threading.Timer(0.1, save).start()",
    ],
)
def test_what_the_script_left_unfinished_is_not_lost(hook, unfinished, ending):
    save = "def save():\n  with open('log', 'w') as file: file.write('kept')"
    hook.write(f"{save}\n{unfinished}\nread('block')\n{ending}").run(GATE)
    assert (hook.folder / "log").read_text() == "kept"


@needs_fork
def test_an_open_file_is_not_taken_for_a_standard_stream_that_is_closed(hook):
    hook.write("read(); first = open('a', 'w'); log = open('log', 'w'); first.close(); del first; log.write('kept')")
    hook.start(preexec_fn=lambda: os.close(2)).communicate(GATE.stdin, timeout=60)
    assert (hook.folder / "log").read_text() == "kept"


def test_finalizers_still_run(hook):
    hook.write("""
        class Tidy:
            def __del__(self, make=os.mkdir):
                make("tidied")
        kept = Tidy()
        read()
        respond(approve())
    """).run(GATE)
    assert (hook.folder / "tidied").is_dir()


@needs_fork
def test_a_forked_child_does_not_answer(hook):
    assert is_refused(hook.write("read()\nif os.fork() == 0: sys.exit()\nos.wait()\nrespond(block('no'))").run(GATE))


@needs_fork
def test_a_fork_of_a_fork_keeps_its_own_files(hook):
    hook.write("""
        read()
        if os.fork() == 0:
            os.closerange(3, 9)
            log = os.open("log", os.O_WRONLY | os.O_CREAT)
            os.wait() if os.fork() else os.write(log, b"kept")
            os._exit(0)
        os.wait()
    """).run(GATE)
    assert (hook.folder / "log").read_text() == "kept"


def test_a_large_answer_is_written_whole(hook):
    done = hook.write("read(); respond(block('x' * 3_000_000))").run(payload("gemini-cli/BeforeTool-glob"))
    assert len(json.loads(done.stdout)["reason"]) == 3_000_000


def test_warnings_reach_stderr(hook):
    assert (
        "Codex cannot ask" in hook.write("read(); respond(ask('sure?'))").run(payload("codex/PreToolUse-Bash")).stderr
    )


each_locale = pytest.mark.parametrize(
    "env", [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}], ids=["bare", "cp1252"]
)


@pytest.mark.core
@each_locale
def test_printing_text_outside_the_code_page_is_no_fault(hook, env):
    stdin = json.dumps({**GATE.data, "tool_input": {"command": "é 日本 😀"}}).encode()
    hook.write("command = read('block').commands[0]; print(command); print(command, file=sys.stderr)")
    done = hook.run(stdin, {**env, "PYTHONUTF8": "0"})
    assert (done.stdout, done.stderr.splitlines()) == ("", ["é 日本 😀"] * 2)


@pytest.mark.core
def test_what_a_hook_leaves_running_lives_on_and_does_not_hold_the_answer(hook):
    (hook.folder / "child.py").write_text(
        "import os, time\nwhile not os.path.exists('release'): time.sleep(0.05)\nos.mkdir('finished')"
    )
    hook.write("""
        from subprocess import DEVNULL, Popen
        read("block")
        Popen([sys.executable, "child.py"], stdin=DEVNULL, close_fds=False)
        respond(block("no"))
    """)
    with hook.start(stderr=subprocess.DEVNULL) as process:
        try:
            answer = process.communicate(GATE.stdin, timeout=60)[0]
        finally:
            (hook.folder / "release").touch()
    assert refuses("claude-code", answer.decode(), "", process.returncode)
    wait_until((hook.folder / "finished").exists)


@each_locale
def test_the_locale_does_not_matter(hook, env):
    call = payload("windsurf/pre_run_command", {"tool_info": {"command_line": "é 日本 😀"}})
    stdin = json.dumps(call.data, ensure_ascii=False).encode()
    done = hook.write("respond(block(read().commands[0]))").run(stdin, {**env, "PYTHONUTF8": "0"})
    assert done.stderr == "é 日本 😀\n"


def test_input_in_two_pieces_with_the_pipe_left_open(hook):
    stdin = json.dumps({**GATE.data, "tool_input": {"command": "é"}}, ensure_ascii=False).encode()
    cut = stdin.index("é".encode()) + 1
    process = hook.write("respond(block(read().commands[0]))").start(bufsize=0)
    process.stdin.write(stdin[:cut])
    time.sleep(0.3)
    process.stdin.write(stdin[cut:])
    assert json.loads(finished(process).stdout)["hookSpecificOutput"]["permissionDecisionReason"] == "é"


def test_a_large_input_with_the_pipe_left_open(hook):
    process = hook.write("respond(block(str(len(read().commands[0]))))").start()
    process.stdin.write(json.dumps({**GATE.data, "tool_input": {"command": "x" * 300_000}}).encode())
    process.stdin.flush()
    assert json.loads(finished(process).stdout)["hookSpecificOutput"]["permissionDecisionReason"] == "300000"


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(
    ("stdin", "cause"),
    [(b"", "empty"), (b"not json", "not a JSON"), (b'{"a":', "cut off"), (b'{"a":' * 999, "too deep")],
    ids=["empty", "not json", "cut off", "too deep"],
)
def test_unreadable_input_gives_one_line_and_then_on_error(hook, stdin, cause, on_error):
    done = hook.write(f"read({on_error!r}); open('reached', 'w')").run(stdin)
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr
    refusing = [agent for agent in AGENTS if is_refused(done, agent)]
    assert refusing == (OBEY_UNKNOWN_BLOCK if on_error == "block" else [])
    assert not (hook.folder / "reached").exists()


@each_gate
def test_a_guard_is_not_passed_by_cutting_its_input(call):
    for length in range(len(call.stdin)):
        event = salvage_event(call.stdin[:length].decode(), call.env)
        response = render_failure(event, "block", "cut")
        assert refuses(call.agent, response["stdout"], response["stderr"], response["exitCode"]), length


@each_gate
def test_a_guard_is_not_passed_by_input_that_is_too_deep(hook, call):
    command = json.dumps(SHELL_CALLS.get(call.name, "touch marker" if call.agent == "devin" else "echo hi"))
    done = hook.write("read('block')").run(call.stdin.replace(command.encode(), b"[" * 300 + b"]" * 300), call.env)
    assert is_refused(done, call.agent)
    assert "too deep" in done.stderr


def test_input_that_is_too_large_is_refused_and_drained(hook):
    process = hook.write("read('block')").start()
    process.stdin.write(GATE.stdin.replace(b"echo hi", b"x" * 65 * 2**20, 1))  # a broken pipe would raise
    process.stdin.close()
    done = finished(process)
    assert is_refused(done)
    assert "too large" in done.stderr


@pytest.mark.core
def test_a_pipe_that_stays_open_and_silent_does_not_hang(hook):
    process = hook.write("read('block')").start(bufsize=0)
    process.stdin.write(GATE.stdin[:-9])
    done = finished(process)
    assert is_refused(done)
    assert "nothing came" in done.stderr


@windows_lacks("openpty")
def test_a_terminal_is_told_how_to_try_the_hook(hook):
    keyboard, terminal = os.openpty()
    done = finished(hook.write("read(); respond(block('tried'))").start(stdin=terminal))
    os.close(keyboard), os.close(terminal)
    assert len(done.stderr.splitlines()) == 1
    assert "terminal" in done.stderr
    assert "tried" in hook.run(done.stderr.split("'")[-2].encode()).stdout


@needs_fork
@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_stream_leaves_the_exit_code(hook, descriptor):
    process = hook.write("read('block'); respond(block('no'))").start(preexec_fn=lambda: os.close(descriptor))
    process.communicate(EXIT_CODE_GATE.stdin, timeout=60)
    assert process.returncode == 2


def test_a_hook_can_be_tested_in_process_with_a_stand_in_for_stdin(monkeypatch, capsys):
    excepthook = sys.excepthook
    for command in ("one", "two"):
        stdin = payload("windsurf/pre_run_command", {"tool_info": {"command_line": command}}).stdin
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin.decode()))
        with pytest.raises(SystemExit, match="2"):
            hookonce.run(lambda event: hookonce.block(event.commands[0]), on_error="block")
        assert capsys.readouterr().err == command + "\n"
    assert sys.excepthook is excepthook


def test_a_hook_imports_next_to_nothing(hook):
    done = hook.write("""
        read()
        try:
            respond(block("no"))
        finally:
            print("hookonce", *(name for name, module in sys.modules.items() if module.__name__ != "hookonce"))
    """).run(GATE)
    bare = subprocess.check_output([sys.executable, "-S", "-c", "import os, sys; print(*sys.modules)"], env=hook.env)
    added = set(done.stderr.split()) - set(bare.decode().split())
    assert {"hookonce"} <= added <= {"hookonce", "_json", "atexit", "gc", *either(["select"], ["_winapi", "msvcrt"])}
