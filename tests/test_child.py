"""The one runner of children."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from hookonce._check.payloads import sample
from hookonce._dispatch.call import launcher_command
from hookonce._process.child import run_child, shell_command
from tests.machine import wait_until
from tests.systems import NODE, WINDOWS, needs_node, stand_in, windows_lacks, windows_only, wine_lacks

pytestmark = pytest.mark.core
WORDS = [
    "",
    "a b",
    "a&echo b",
    "%PATH%",
    "!PATH!",
    'a"b',
    '"&echo b&"',
    "^",
    "a\\",
    'a\\"',
    "(a|b)>c",
    "é中",
    "a;b,c=d",
]
SHOWING = "import json; print(json.dumps(sys.argv[1:]))"


def on_path(folder):
    return {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@windows_lacks("SIGPIPE")
def test_one_that_a_closed_pipe_would_end_is_late(monkeypatch):
    from hookonce._process import posix_child

    script = "trap 'exit 0' PIPE; while :; do echo flood >&2; done"
    close = posix_child._close
    monkeypatch.setattr(posix_child, "_close", lambda ends: (close(ends), time.sleep(0.1)))
    done = run_child(["sh", "-c", script], b"", os.environ, 0.2)
    assert (done.code, done.fault) == (None, "did not answer within 0.2 s")


def test_arguments_stay_text_though_the_program_is_a_script(tmp_path):
    stand_in(tmp_path / "my (own) & bin/show", SHOWING)
    done = run_child(["show", *WORDS], b"", on_path(tmp_path / "my (own) & bin"), 60, cwd=str(tmp_path))
    assert (json.loads(done.stdout), done.code) == (WORDS, 0)


@windows_only
def test_a_line_break_is_not_given_to_a_batch_file(tmp_path):
    with pytest.raises(OSError, match="line break"):
        run_child([str(stand_in(tmp_path / "show", SHOWING)), "a\necho b"], b"", os.environ, 60)


@pytest.mark.parametrize(
    "command",
    [["tool"], pytest.param(shell_command("tool"), marks=wine_lacks("NoDefaultCurrentDirectoryInExePath in its cmd"))],
    ids=["words", "line"],
)
def test_a_program_in_the_project_does_not_take_the_place_of_one_on_path(tmp_path, monkeypatch, command):
    stand_in(tmp_path / "bin/tool", "print('real')")
    for name in ["tool", "tool.exe", "cmd.exe"] if WINDOWS else ["tool"]:
        stand_in(tmp_path / "project" / name, "print('decoy')")
    monkeypatch.chdir(tmp_path / "project")
    assert run_child(command, b"", on_path(tmp_path / "bin"), 60, cwd=os.getcwd()).stdout.strip() == "real"


def test_a_line_for_the_shell_keeps_its_quotes():
    line = f'"{sys.executable}" -c "print(\'a  b\')" && "{sys.executable}" -c "exit(3)"'
    done = run_child(shell_command(line), b"", os.environ, 60)
    assert (done.stdout.strip(), done.code) == ("a  b", 3)


@needs_node
@pytest.mark.slow
def test_a_late_program_is_ended_with_all_that_it_started(tmp_path):
    # The grandchild holds a port for as long as it lives.
    holding = "const s = net.createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))"
    starting = f"child_process.spawn(process.execPath, ['-e', {holding!r}], {{stdio: 'inherit', detached: true}})"
    done = run_child([NODE, "-e", starting], b"", os.environ, 5)
    assert done.fault == "did not answer within 5 s"
    wait_until(lambda: is_free(int(done.stdout)))


def is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@windows_lacks("process groups and signals")
@pytest.mark.parametrize(
    ("start", "end", "number"),
    [
        ("dispatched", "killpg", "SIGKILL"),
        ("dispatched", "killpg", "SIGTERM"),
        ("alone", "killpg", "SIGKILL"),
        ("alone", "kill", "SIGTERM"),
        ("alone", "kill", "SIGHUP"),
    ],
)
def test_a_test_run_ends_with_its_hook(machine, start, end, number):
    os.mkfifo(machine.path("alive"))
    machine.set_env(HOOKONCE_TIMEOUT=60)
    machine.program("slow", "import time; alive = open('alive', 'w'); time.sleep(20); print('ran on', file=alive)")
    command = [sys.executable, "-m", "hookonce.hooks.tests", "--run", "slow; true"]
    if start == "dispatched":
        machine.set_up("[hooks.tests]\nrun = 'slow; true'")
        command = [*launcher_command(str(machine.path(".hookonce"))), "claude-code", "turn:stop", "60"]
    stop = sample("claude-code", "stop", {"project": str(machine.project), "session": "s"})
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=machine.env, start_new_session=True) as hook:
        hook.stdin.write(json.dumps(stop.data).encode())
        hook.stdin.close()
        with machine.path("alive").open() as alive:
            getattr(os, end)(hook.pid, getattr(signal, number))
            assert alive.read() == ""
