import os
import shutil
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

from codegen import ROOT
from codegen.link import write_linked_package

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
        self.env = {"PYTHONPATH": str(shipped), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}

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
