"""`hookonce bundle`: one file for a Python that has nothing installed."""

import os
import subprocess
import sys

import pytest

from codegen import ROOT
from conformance.corpus import payload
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
        ("", ["missing.py"], "cannot read missing.py"),
        ("import hookonce", ["hook.py", "-o", "hook.py"], "is no bundle"),
    ],
)
def test_what_cannot_be_bundled_is_refused_and_nothing_is_written(bundle, tmp_path, source, arguments, error):
    (tmp_path / "hook.py").write_text(source)
    done = bundle(*arguments)
    assert (done.returncode, error in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"hook.py": source}
