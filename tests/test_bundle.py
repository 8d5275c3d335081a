"""`hookonce bundle`: one file for a Python that has nothing installed."""

import os
import subprocess
import sys

import pytest

from codegen import ROOT
from conformance.corpus import payload
from hookonce._install.changes import Changes
from hookonce._install.editor import Editor
from hookonce._install.places import scopes
from hookonce.hooks._catalog import READY
from tests.agent_rules import refuses

FORCE_PUSH = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "git push --force"}})
ODD_TEXT = "''' \"\"\" '''' \\n \\ é {x} %s"


@pytest.fixture(params=["checkout", "wheel"])
def bundle(request, tmp_path, shipped):
    env = {**os.environ, "PYTHONPATH": str(shipped if request.param == "wheel" else ROOT / "src")}

    def start(*arguments):
        command = [sys.executable, "-m", "hookonce", "bundle", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return start


def on_bare_python(path):
    """In another folder, so that nothing beside the hook can be found."""
    alone = path.parent / "elsewhere" / path.name
    if not alone.exists():
        alone.parent.mkdir()
        alone.write_bytes(path.read_bytes())
    env = {"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    done = subprocess.run([sys.executable, "-I", "-S", alone], input=FORCE_PUSH.stdin, env=env, capture_output=True)
    stdout = done.stdout.decode()
    assert refuses("claude-code", stdout, "", done.returncode), done.stderr
    return stdout


def test_the_hook_and_its_own_modules_run_with_nothing_installed(bundle, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "__init__.py").write_text("from .text import TEXT")
    (tmp_path / "rules" / "text.py").write_bytes(f"# coding: latin-1\r\nTEXT = {ODD_TEXT!r}".encode("latin-1"))
    (tmp_path / "hook.py").write_text(
        "from __future__ import annotations\nimport hookonce.paths, json, rules\nfrom hookonce import *\n"
        "try:\n    import absent\nexcept ImportError:\n    pass\n"
        "if __name__ == '__main__':\n    read(); respond(block(rules.TEXT.encode().hex()))"
    )
    assert bundle("hook.py").returncode == 0
    for _ in ("compiled", "cached"):
        assert ODD_TEXT.encode().hex() in on_bare_python(tmp_path / "hook_bundle.py")


@pytest.mark.parametrize(
    ("body", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("raise SystemExit(3)", "exited with 3"), ("while True: pass", "within")],
)
@pytest.mark.slow
def test_on_error_holds_in_a_bundle(bundle, tmp_path, body, cause):
    start = "import os, hookonce\nos.environ['HOOKONCE_TIMEOUT'] = '1' if 'True' in {!r} else '60'\n"
    (tmp_path / "hook.py").write_text(start.format(body) + f"hookonce.read('block')\n{body}")
    bundle("hook.py", "-o", "one.py")
    assert cause in on_bare_python(tmp_path / "one.py")


@pytest.mark.parametrize(
    ("source", "arguments", "error"),
    [
        ("import os\nimport click", ["hook.py"], "hook.py:2 imports click"),
        ("def (", ["hook.py"], "not valid Python"),
        ("from . import x", ["hook.py"], "hook.py:1"),
        ("", ["missing.py"], "Cannot read missing.py"),
        ("import hookonce", ["hook.py", "-o", "hook.py"], "is no bundle"),
    ],
)
def test_what_cannot_be_bundled_is_refused_and_nothing_is_written(bundle, tmp_path, source, arguments, error):
    (tmp_path / "hook.py").write_text(source)
    done = bundle(*arguments)
    assert (done.returncode, error in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"hook.py": source}


def test_the_second_run_uses_the_bytecode_of_the_first_until_the_bundle_changes(bundle, tmp_path):
    (tmp_path / "hook.py").write_text("from hookonce import *\nrun(lambda event: block('first'), 'block')")
    bundle("hook.py")
    on_bare_python(tmp_path / "hook_bundle.py")
    cached = list((tmp_path / "elsewhere/__pycache__").iterdir())
    for path in cached:
        os.utime(path, (1, 1))
    assert "first" in on_bare_python(tmp_path / "hook_bundle.py")
    assert {path.stat().st_mtime for path in cached} == {1}
    alone = tmp_path / "elsewhere/hook_bundle.py"
    alone.write_bytes(alone.read_bytes().replace(b"block('first')", b"block('second')"))
    assert "second" in on_bare_python(tmp_path / "hook_bundle.py")


@pytest.mark.parametrize("name", READY)
@pytest.mark.slow
def test_a_ready_hook_keeps_its_defaults_as_a_bundle(machine, name):
    machine.hookonce("bundle", name)
    machine.install("claude-code", "--", f"{name}_bundle.py")
    (hook,) = Editor(Changes(next(scope for scope in scopes() if scope.is_project))).file.hooks
    usual = READY[name]
    assert (set(hook.events), tuple(hook.tools)) == (set(usual.events), usual.tools)
    assert (hook.on_error, hook.timeout) == (usual.on_error, usual.timeout)


def test_a_bundled_guard_that_is_damaged_refuses(machine):
    machine.hookonce("bundle", "guard")
    machine.install("claude-code", "--", "guard_bundle.py")
    assert machine.send("claude-code", command="ls").action == "approve"
    machine.write("guard_bundle.py", "<<<<<<< HEAD")
    assert machine.send("claude-code", command="ls").action == "block"
