"""`hookonce launch`, with stand-ins for the agents. live/test_python_bridges.py has the real ones."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hookonce._launch import misfit
from hookonce._launch.aider import interpreter_of, named_interpreter
from hookonce._launch.continue_cli import starts_our_shell
from hookonce._launch.process import LaunchError
from tests.systems import (
    BASE_PYTHON,
    WINDOWS,
    bare_windows,
    either,
    needs_symlinks,
    stand_in,
    windows_lacks,
    windows_only,
)

wraps_cn = windows_lacks("$SHELL in cn, which the bridge replaces")
CN_CODE = (
    'function $p(c){return win?{shell:"ps",args:[c]}:{shell:process.env.SHELL||"/bin/bash",args:["-l","-c",c]}}'
    "let{shell:a,args:b}=$p(x),child=spawn(a,b);"
)
# With `run`, it runs each further argument as cn would, and prints its SHELL and what came of them.
CN = """
import json, os, subprocess, sys
if sys.argv[1:2] != ["run"]:
    print(json.dumps([sys.argv[1:], sys.stdin.read()]))
    sys.exit(7)
runs = [subprocess.run([os.environ["SHELL"], "-l", "-c", c], capture_output=True, text=True) for c in sys.argv[2:]]
print(json.dumps([os.environ["SHELL"], *([run.returncode, run.stdout, run.stderr] for run in runs)]))
"""
GUARD = """
import json, sys
command = json.load(sys.stdin)["event"]["input"]["command"]
print(json.dumps({"hookonce": 1, **json.loads(sys.argv[1]).get(command, {"action": "approve"})}))
"""
ODD_ARGUMENTS = ["--help", "--", "-h", "", "a b", "$HOME", "*", "~", "--json", '"&echo %OS%', either("é\n", "é中")]


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


class Machine:
    def __init__(self, folder):
        self.home = folder / "h ome'$x"
        self.project = self.home / "project"
        self.bin = folder / "bin"
        (self.project / "sub").mkdir(parents=True)
        self.cn = script(folder / "cli/dist/cn.js", f"#!{sys.executable} -S\n{CN}")
        self.cn.with_name("index.js").write_text(CN_CODE)
        # Not a login shell, whose profile would take its time.
        self.shell = script(self.bin / "myshell", '#!/bin/sh\n[ "$1" = -l ] && shift\nexec /bin/sh "$@"\n')
        self.env = {"HOME": str(self.home), "PATH": str(self.bin), "SHELL": str(self.shell), "LANG": "C.UTF-8"}
        self.env.update(USERPROFILE=str(self.home), **bare_windows())
        if WINDOWS:
            stand_in(self.bin / "cn", CN)
        else:
            (self.bin / "cn").symlink_to(self.cn)
            (self.bin / "python3").symlink_to(BASE_PYTHON)

    def install(self, answers, folder="project/.hookonce", agent="continue"):
        hook = {"command": [sys.executable, "-S", "-c", GUARD, json.dumps(answers)], "events": ["before_tool"]}
        return script(self.home / folder / f"{agent}.json", json.dumps({"version": 1, "hooks": [hook]}))

    def launch(self, *arguments, **env):
        return self.run([sys.executable, "-m", "hookonce", "launch", *arguments], **env)

    def run(self, command, **env):
        place = {"cwd": self.project / "sub", "env": {**self.env, **env}, "start_new_session": True}
        return subprocess.run(command, input="typed", capture_output=True, text=True, timeout=120, **place)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("has_hook", [pytest.param(True, marks=wraps_cn), pytest.param(False, marks=pytest.mark.core)])
def test_arguments_input_and_exit_code_are_the_agents_own(machine, has_hook):
    listed = has_hook and machine.install({})
    done = machine.launch("continue", *ODD_ARGUMENTS)
    assert (json.loads(done.stdout), done.returncode) == ([ODD_ARGUMENTS, "typed"], 7)
    assert ("no hooks apply here, so Continue runs UNGUARDED" in done.stderr) != has_hook
    assert (f"applies at tool:before (on error: approve), from {listed}" in done.stderr) == has_hook


@windows_only
def test_on_windows_cn_is_not_started_without_its_hooks(machine):
    machine.install({})
    done = machine.launch("continue")
    assert (done.returncode, done.stdout, "Use WSL" in done.stderr) == (1, "", True)


@wraps_cn
def test_the_users_hooks_and_the_nearest_projects_apply(machine):
    machine.install({"echo a": {"action": "block", "message": "user"}}, "elsewhere/hookonce")
    machine.install({"echo b": {"action": "block", "message": "project"}})
    machine.install({"echo c": {"action": "block", "message": "outer"}}, ".hookonce")
    done = machine.launch("continue", "run", "echo a", "echo b", "echo c", XDG_CONFIG_HOME=f"{machine.home}/elsewhere")
    assert json.loads(done.stdout)[1:] == [[1, "", "user\n"], [1, "", "project\n"], [0, "c\n", ""]]


@wraps_cn
@pytest.mark.slow
def test_the_users_file_and_the_projects_apply_together(machine):
    for folder, word, flags in [(machine.home / ".config/hookonce", "a", ["--user"]), (machine.project, "b", [])]:
        program = ["python3", "-S", "-c", GUARD, json.dumps({f"echo {word}": {"action": "block", "message": word}})]
        script(folder / "hookonce.toml", f'version = 1\nagents = "continue"\nhooks.own.program = {json.dumps(program)}')
        assert machine.run([sys.executable, "-m", "hookonce", "sync", *flags]).returncode == 0
    done = machine.launch("continue", "run", "echo a", "echo b", "echo c")
    assert json.loads(done.stdout)[1:] == [[1, "", "a\n"], [1, "", "b\n"], [0, "c\n", ""]]


@wraps_cn
def test_the_shell_applies_each_answer_and_is_otherwise_the_persons_own(machine):
    answers = {
        "echo old": {"action": "modify", "input": {"command": "echo new"}, "context": "note", "notice": "FOR-YOU"},
        "echo asked": {"action": "ask", "message": "Sure?"},
        "echo mute": {"action": "block"},
    }
    machine.install(answers)
    plain = ['echo "$SHELL$HOOKONCE_SESSION_ID"; exit 3', "kill -PIPE $$"]
    done = machine.launch("continue", "run", *answers, *plain)
    shell, changed, *refused, own, piped = json.loads(done.stdout)
    assert changed[1].replace("FOR-YOU\n", "") == "note\n\nnew\n"
    assert "FOR-YOU" in (done.stderr.splitlines()[-1] if sys.platform == "linux" else changed[1])
    assert [(code, stdout, bool(stderr)) for code, stdout, stderr in refused] == [(1, "", True)] * 2
    assert (own, piped[0]) == ([3, f"{machine.shell}\n", ""], -signal.SIGPIPE)
    assert Path(shell).name == "myshell"
    assert machine.run([shell, "-lc", "echo mute"]).returncode == 1
    for unjudged in ([], ["script.sh"], ["-c", "echo mute", "name"]):
        assert "only runs `-c COMMAND`" in machine.run([shell, *unjudged]).stderr


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda machine: machine.cn.with_name("index.js").write_text("spawn('bash')"), "no longer runs commands as"),
        (lambda machine: machine.cn.with_name("index.js").unlink(), "Cannot find cn's code"),
        (lambda machine: machine.cn.unlink(), "`cn` is not on PATH"),
        (lambda machine: machine.install({}).write_text('{"version": 2}'), "continue.json: its `version` is not one"),
        (lambda machine: (machine.home / ".cache").touch(), "Cannot write"),
    ],
)
@wraps_cn
def test_a_refusal_says_why_and_starts_nothing(machine, damage, told):
    machine.install({})
    damage(machine)
    done = machine.launch("continue")
    assert (done.returncode, done.stdout) == (1, "")
    assert told in done.stderr
    assert "Traceback" not in done.stderr


@windows_lacks("user ids")
def test_another_users_list_is_refused(machine, monkeypatch):
    from hookonce._generated.catalog import AGENTS
    from hookonce._launch.hooks import hooks_of_launch

    listed = machine.install({})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(machine.home))
    monkeypatch.chdir(machine.project)
    assert list(hooks_of_launch(AGENTS["continue"])[0]) == [listed]
    foreign = os.stat_result((0o644, 0, 0, 1, os.getuid() + 1, 0, 0, 0, 0, 0))
    monkeypatch.setattr(Path, "lstat", lambda _: foreign)
    with pytest.raises(LaunchError, match="belongs to another user"):
        hooks_of_launch(AGENTS["continue"])


@pytest.mark.parametrize(
    ("old", "new"),
    [('"-l","-c",c', '"-l","-c",wrap(c)'), ("process.env.SHELL||", ""), ("spawn(a,b)", "exec(x)"), ("=$p(x)", "=q(x)")],
)
def test_a_cn_that_starts_its_shell_otherwise_does_not_fit(old, new):
    assert starts_our_shell(CN_CODE.encode())
    assert not starts_our_shell(CN_CODE.replace(old, new).encode())


@wraps_cn
def test_cn_is_found_behind_a_package_managers_script(machine, monkeypatch):
    monkeypatch.setenv("PATH", str(machine.bin))
    (machine.bin / "cn").unlink()
    script(machine.bin / "cn", '#!/bin/sh\nexec node  "$basedir/../cli/dist/cn.js" "$@"\n')
    assert misfit("continue") is None


def test_an_aider_that_does_not_fit_is_not_started(machine, monkeypatch):
    if WINDOWS:
        stand_in(machine.bin / "aider.exe", "", flags="")
    else:
        script(machine.bin / "aider", f"#!{sys.executable}\n")
    sources = {
        "__init__": "__version__ = '9.0'",
        "main": "print('STARTED')",
        "io": "class InputOutput: pass",
        "coders": "class Coder:\n def run_one(self, message): pass\n def apply_edits(self): pass\n"
        "class NewCoder(Coder):\n def run_one(self): pass\n def apply_edits(self): pass\n__all__ = [NewCoder]",
    }
    for name, source in sources.items():
        script(machine.home / f"site/aider/{name}.py", source)
    machine.install({}, agent="aider")
    done = machine.launch("aider", PYTHONPATH=str(machine.home / "site"))
    assert (done.returncode, done.stdout) == (1, "")
    for told in (
        "cannot apply hooks to Aider 9.0",
        "Coder.prepare_to_edit is gone",
        "Coder.run_one takes (self, message), not (self, user_message, preproc)",
        "Coder.run_one no longer uses send_message",
        "NewCoder has a run_one of its own",
        "NewCoder makes edits of an unknown form",
    ):
        assert told in done.stderr
    monkeypatch.setenv("PATH", str(machine.bin))
    assert "No module named 'aider'" in misfit("aider")


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("#!/v/bin/python3.12\n", ["/v/bin/python3.12"]),
        ("#!/pipx/venvs/aider-chat/bin/python -E\n", ["/pipx/venvs/aider-chat/bin/python", "-E"]),
        ("#!/usr/bin/env python3\r\n", ["python3"]),
        ("#!/usr/bin/env -S python3 -s\n", ["python3", "-s"]),
        ("#!/bin/sh\n'''exec' \"/a b/bin/python\" \"$0\" \"$@\"\n' '''\n", ["/a b/bin/python"]),
        ("#!/bin/sh\n'''exec' '/a b/bin/python' \"$0\" \"$@\"\n' '''\n", ["/a b/bin/python"]),
        ('MZ\0\0#!"C:\\A B\\Scripts\\python.exe"\r\nPK', ["C:\\A B\\Scripts\\python.exe"]),
        ("#!/usr/bin/env bash\nexec pyenv exec aider\n", []),
        ("", []),
    ],
)
def test_the_interpreter_that_a_program_names(start, words):
    assert named_interpreter(start) == words


@needs_symlinks
def test_a_relocatable_environment_has_its_interpreter_beside_the_script(tmp_path):
    start = """#!/bin/sh\n\'\'\'exec' "$(dirname -- "$(realpath -- "$0")")"/'python' "$0" "$@"\n"""
    (tmp_path / "aider").symlink_to(script(tmp_path / "tool/bin/aider", start))
    with pytest.raises(LaunchError, match="Cannot tell which Python"):
        interpreter_of(str(tmp_path / "aider"))
    python = script(tmp_path / "tool/bin/python", "")
    assert interpreter_of(str(tmp_path / "aider")) == [str(python)]
    script(tmp_path / "tool/bin/aider", f"#!{shlex.quote(str(tmp_path))}/gone/python\n")
    with pytest.raises(LaunchError, match="which is gone"):
        interpreter_of(str(tmp_path / "aider"))
