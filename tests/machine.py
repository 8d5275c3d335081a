"""A throwaway home, PATH and project, for trying the installer's commands."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time

import pytest
from click.testing import CliRunner

from hookonce import parse
from hookonce._check.payloads import sample
from hookonce._check.process import run_hook
from hookonce._check.result import result_of
from hookonce._cli import command_line
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.places import scopes
from hookonce._install.survey import registry_of

needs_sh = pytest.mark.skipif(os.name == "nt", reason="entries are run by a POSIX shell")
GIT = shutil.which("git")
NODE = shutil.which("node")
SYSTEM_PROGRAMS = ["sh", "bash", "grep", "cat", "sed", "sleep", "true", "env"]


class Machine:
    def __init__(self, folder, monkeypatch, state):
        self.home, self.project, self.programs = folder / "home", folder / "project", folder / "bin"
        for each in (self.home, self.project / ".git", self.programs):
            each.mkdir(parents=True)
        for name in SYSTEM_PROGRAMS if os.name != "nt" else []:
            found = next(f"{start}/{name}" for start in ("/bin", "/usr/bin") if os.path.exists(f"{start}/{name}"))
            (self.programs / name).symlink_to(found)
        if os.name != "nt":
            (self.programs / "python3").symlink_to(os.path.realpath(sys.executable))
        self.env = {"HOME": str(self.home), "USERPROFILE": str(self.home), "PATH": str(self.programs)}
        # Shared, so that the runtime is unpacked and compiled once.
        self.env["XDG_STATE_HOME"] = str(state)
        for variable in {"SHELL"} | {name for agent in AGENTS.values() for name in agent.config.moved_by}:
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
        path.unlink(missing_ok=True)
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

    def set_up(self, tables, agents="claude-code", *, user=False):
        """Write a hookonce.toml, and sync."""
        listed = list(AGENTS) if agents == "all" else agents.split()
        text = f"version = 1\nagents = {json.dumps(listed)}\n{textwrap.dedent(tables)}"
        self.write("~/.config/hookonce/hookonce.toml" if user else "hookonce.toml", text)
        return self.hookonce("sync", *["--user"] * user).output

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        env = {**self.env, "PATH": os.defpath}
        return subprocess.check_output(
            [GIT, *identity, *map(str, arguments)], cwd=cwd or self.project, env=env, text=True
        )

    def commit(self):
        for arguments in (
            ["init", "--quiet", "--initial-branch=main"],
            ["add", "."],
            ["commit", "--allow-empty", "-m", "All"],
        ):
            self.git(*arguments)

    def handlers(self, agent, native, scope="project"):
        (changes,) = [Changes(each) for each in scopes() if each.name == scope]
        return [slot.handler for slot in registry_of(AGENTS[agent], changes).own_slots() if slot.event == native]

    def entries(self, agent, native, scope="project"):
        """The commands that the agent's config has for an event."""
        return [handler.get("bash") or handler["command"] for handler in self.handlers(agent, native, scope)]

    def send(self, agent, kind="shell", *, scope="project", cwd=None, env=None, entry=None, **values):
        """One of the agent's payloads through its entry, or as its bridge does it. None if it has no such payload."""
        cwd = cwd or self.project
        payload = sample(agent, kind, {"project": str(cwd), "session": "s", "command": "ls", **values})
        if payload is None:
            return None
        env = {**self.env, **payload.env, **(env or {})}
        event = parse(payload.data, env=env)
        if AGENTS[agent].bridge:
            launcher = self.path(".hookonce/run" if scope == "project" else "~/.config/hookonce/run")
            argv = ["/bin/sh", str(launcher), agent, "tool:before" if event.event == "tool:before" else "other", "60"]
        else:
            shell = "/bin/sh" if AGENTS[agent].config.entry.shell == "sh" else "/bin/bash"
            argv = [shell, "-c", entry or self.entries(agent, event.native_event, scope)[0]]
        return result_of(event, run_hook(argv, json.dumps(payload.data).encode(), str(cwd), env, 100))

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


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_cli(*arguments, before=""):
    """In a process of its own, after the code in `before`."""
    code = f"{before}\nfrom hookonce.__main__ import main\nmain()"
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
