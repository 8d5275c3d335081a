"""A throwaway home, PATH and project, for trying the installer's commands."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hookonce._cli import command_line
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.places import scopes
from hookonce._install.survey import Survey

needs_sh = pytest.mark.skipif(os.name == "nt", reason="entries are run by a POSIX shell")
SYSTEM_PROGRAMS = ["sh", "bash", "grep", "cat", "sed", "sleep", "true"]


class Machine:
    def __init__(self, folder, monkeypatch):
        self.home, self.project, self.programs = folder / "home", folder / "project", folder / "bin"
        for each in (self.home, self.project / ".git", self.programs):
            each.mkdir(parents=True)
        for name in SYSTEM_PROGRAMS if os.name != "nt" else []:
            found = next(f"{start}/{name}" for start in ("/bin", "/usr/bin") if os.path.exists(f"{start}/{name}"))
            (self.programs / name).symlink_to(found)
        if not os.path.exists("/proc") and os.name != "nt":
            (self.programs / "pgrep").symlink_to("/usr/bin/pgrep")
        self.env = {"HOME": str(self.home), "USERPROFILE": str(self.home), "PATH": str(self.programs)}
        for variable in {name for agent in AGENTS.values() for name in agent.config.moved_by}:
            monkeypatch.delenv(variable, raising=False)
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        self.cd = monkeypatch.chdir
        self.cd(self.project)

    def hookonce(self, *arguments, code=0):
        runner = CliRunner()
        runner.mix_stderr = "--json" not in arguments  # click 8.1, the last for Python 3.9, mixes it into stdout
        result = runner.invoke(command_line, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def report(self, command, *arguments, code=0):
        return json.loads(self.hookonce(command, "--json", *arguments, code=code).stdout)

    def install(self, agents, *arguments, code=0):
        return self.hookonce("install", *(f"--agent={agent}" for agent in agents.split()), *arguments, code=code).output

    def path(self, name):
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def write(self, name, content, mode=None):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if mode:
            path.chmod(mode)
        return path

    def program(self, name, body):
        path = self.programs / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def json(self, name):
        return json.loads(self.path(name).read_bytes())

    def snapshot(self):
        """Every file's bytes and mode, every symlink, and every folder."""
        paths = [*self.home.rglob("*"), *self.project.rglob("*")]
        return {
            path: os.readlink(path)
            if path.is_symlink()
            else (path.is_file() and path.read_bytes(), path.stat().st_mode)
            for path in paths
        }

    def entries(self, agent, native):
        """The commands that the agent's config has for an event."""
        hooks = Survey(map(Changes, scopes()), [AGENTS[agent]]).hooks
        return [slot.handler["command"] for hook in hooks for slot in hook.slots if slot.event == native]

    def fire(self, entry, stdin=b"{}", cwd=None, env=None):
        """As an agent starts an entry."""
        return subprocess.run(
            ["/bin/sh", "-c", entry],
            input=stdin.decode(),
            cwd=cwd or self.project,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            timeout=60,
        )


def start_cli(*arguments, before=""):
    """In a process of its own, after the code in `before`."""
    code = f"{before}\nfrom hookonce.__main__ import main\nmain()"
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
