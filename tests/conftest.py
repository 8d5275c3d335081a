import importlib
import shutil
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

from codegen import ROOT
from hookonce._bundle.link import write_linked_package
from hookonce.hooks._options import read_options
from tests.machine import Machine
from tests.systems import bare_windows

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """A folder with hookonce as the wheel has it: the hook path linked into one module."""
    folder = tmp_path_factory.mktemp("shipped")
    shutil.copytree(ROOT / "src" / "hookonce", folder / "hookonce", ignore=shutil.ignore_patterns("__pycache__"))
    write_linked_package(ROOT / "src" / "hookonce", folder / "hookonce")
    return folder


class Hook:
    """A hook script, started as an agent would start it."""

    def __init__(self, folder, shipped):
        self.folder = folder
        self.path = folder / "hook.py"
        self.env = {"PYTHONPATH": str(shipped), **bare_windows()}

    def write(self, body):
        self.path.write_text("import os, sys\nfrom hookonce import *\n" + textwrap.dedent(body), "utf-8")
        return self

    def example(self, name):
        self.path = ROOT / "examples" / name
        return self

    def start(self, env=None, **streams):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        command = [sys.executable, "-S", str(self.path)]
        return subprocess.Popen(command, cwd=self.folder, env={**self.env, **(env or {})}, **pipes)

    def run(self, stdin, env=None):
        """`stdin` is bytes, or a payload of the corpus with its own environment."""
        process = self.start({**getattr(stdin, "env", {}), **(env or {})})
        stdout, stderr = process.communicate(getattr(stdin, "stdin", stdin), timeout=60)
        return subprocess.CompletedProcess([], process.returncode, stdout.decode(), stderr.decode())


@pytest.fixture
def hook(tmp_path, shipped):
    return Hook(tmp_path, shipped)


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("XDG_STATE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def ready(check_hook, own_home):
    """A ready hook with these options, called in this process: a process for each agent would be slow."""

    def make(name, *words, **settings):
        module = importlib.import_module(f"hookonce.hooks.{name}")
        options = read_options(words, module.OPTIONS)
        return check_hook(lambda event: module.handle(event, options), **settings)

    return make


@pytest.fixture(scope="session")
def shared_state(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture
def machine(tmp_path, monkeypatch, shared_state):
    return Machine(tmp_path.resolve(), monkeypatch, shared_state)
