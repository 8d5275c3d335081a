"""A throwaway home, PATH and project, for trying the installer's commands."""

import json
import os
import subprocess
import sys
import textwrap
import time

from click.testing import CliRunner

from hookonce import parse
from hookonce._check.payloads import sample
from hookonce._check.process import run_hook
from hookonce._check.result import result_of
from hookonce._cli import command_line
from hookonce._dispatch.call import launcher_command
from hookonce._generated.catalog import AGENTS
from hookonce._install.changes import Changes
from hookonce._install.places import Scope, scopes
from hookonce._install.survey import registry_of
from hookonce._process.child import run_child
from tests.systems import BASE_PYTHON, GIT, POWERSHELL, SH, WINDOWS, as_agent_starts, bare_windows, entry_in, stand_in

WINDOWS_FOLDERS = {"~/.hermes": "~/AppData/Local/hermes", "~/.config/devin": "~/AppData/Roaming/devin"}
WHOLE_PATH, CMD = os.environ["PATH"], os.environ.get("COMSPEC")
SYSTEM_PROGRAMS = ["sh", "bash", "grep", "cat", "sed", "sleep", "true", "env"]


class Machine:
    def __init__(self, folder, monkeypatch, state):
        self.home, self.project, self.programs = folder / "home", folder / "project", folder / "bin"
        for each in (self.home, self.project / ".git", self.programs):
            each.mkdir(parents=True)
        self._monkeypatch, self.env = monkeypatch, {}
        for variable in {"SHELL", "MSYSTEM"} | {name for agent in AGENTS.values() for name in agent.config.moved_by}:
            monkeypatch.delenv(variable, raising=False)
        # The state is shared, so that the runtime is unpacked and compiled once.
        self.set_env(**bare_windows(), PATH=self.programs, XDG_STATE_HOME=state)
        self.set_home(self.home)
        if WINDOWS:
            (self.programs / "true.cmd").write_text("@exit /b 0\n")
            self.program("sleep", "import time\ntime.sleep(float(sys.argv[1]))")
            self.provide(*filter(None, [BASE_PYTHON, POWERSHELL, CMD, SH]))
        else:
            for name in SYSTEM_PROGRAMS:
                self.provide(next(filter(os.path.exists, [f"/bin/{name}", f"/usr/bin/{name}"])))
            (self.programs / "python3").symlink_to(BASE_PYTHON)
        self.cd = monkeypatch.chdir
        self.cd(self.project)

    def set_env(self, **values):
        """For the commands in this process, and for the entries."""
        for name, value in values.items():
            self.env[name] = str(value)
            self._monkeypatch.setenv(name, str(value))

    def set_home(self, home):
        self.home = home
        self.set_env(HOME=home, USERPROFILE=home)
        if WINDOWS:
            self.set_env(APPDATA=home / "AppData/Roaming", LOCALAPPDATA=home / "AppData/Local")
            for name in ("APPDATA", "LOCALAPPDATA"):
                os.makedirs(self.env[name], exist_ok=True)

    def provide(self, *programs):
        """Put real programs on PATH. On Windows each brings its folder, where its libraries are."""
        for program in programs:
            if WINDOWS:
                self.set_env(PATH=f"{self.env['PATH']};{os.path.dirname(program)}")
            else:
                (self.programs / os.path.basename(program)).symlink_to(program)

    def hookonce(self, *arguments, code=0, typed=None):
        runner = CliRunner()
        runner.mix_stderr = "--json" not in arguments  # click 8.1, the last for Python 3.9, mixes it into stdout
        result = runner.invoke(command_line, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert code in (result.exit_code, None), result.output
        return result

    def at_terminal(self, *arguments, answer="y", code=0):
        """As a person who types this answer."""
        with self._monkeypatch.context() as patch:
            patch.setattr("hookonce._person.terminal.has_terminal", lambda: True)
            return self.hookonce(*arguments, code=code, typed=f"{answer}\n").output

    def decisions(self, *filters):
        """This project's lines of the log, the oldest first."""
        return self.report("log", "--project", self.project, *filters)

    def report(self, command, *arguments, code=0):
        return json.loads(self.hookonce(command, "--json", *arguments, code=code).stdout)

    def install(self, agents, *arguments, code=0):
        return self.hookonce("install", *(f"--agent={agent}" for agent in agents.split()), *arguments, code=code).output

    def path(self, name):
        for start, folder in WINDOWS_FOLDERS.items() if WINDOWS else []:
            name = name.replace(start, folder)
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def write(self, name, content, mode=None):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if mode:
            path.chmod(mode)
        return path

    def program(self, name, code=""):
        return stand_in(self.programs / name, code)

    def json(self, name):
        return json.loads(self.path(name).read_bytes())

    def snapshot(self):
        """Every file's bytes and mode, every symlink, and every folder."""
        caches = self.home / "AppData/Local/Microsoft"  # PowerShell's
        paths = [*self.home.rglob("*"), *self.project.rglob("*")]
        paths = [path for path in paths if not (path.is_relative_to(caches) or caches.is_relative_to(path))]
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
        env = {**self.env, "PATH": WHOLE_PATH, "GIT_CONFIG_NOSYSTEM": "1"}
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
        return [entry_in(handler) for handler in self.handlers(agent, native, scope)]

    def send(self, agent, kind="shell", *, scope="project", cwd=None, env=None, entry=None, call=None, **values):
        """One of the agent's payloads to the dispatcher. None if it has no such payload.

        On Windows it goes straight to the launcher unless `entry` is given, since PowerShell takes seconds to start.
        `entry` is a command, or True for the one in the agent's config. A bridge always starts the launcher,
        and so it is done for an agent that has no entry in a project.
        `call` is another tool's name and arguments, in Claude Code's form.
        """
        cwd = cwd or self.project
        payload = sample(agent, kind, {"project": str(cwd), "session": "s", "command": "ls", **values})
        if payload is None:
            return None
        payload.data.update(zip(("tool_name", "tool_input"), call or ()))
        env = {**self.env, **payload.env, **(env or {})}
        event = parse(payload.data, env=env)
        has_no_entry = scope == "project" and not Scope(scope, self.project).hook_files(AGENTS[agent])
        if AGENTS[agent].bridge or has_no_entry or (WINDOWS and not entry):
            launcher = launcher_command(str(self.path(".hookonce" if scope == "project" else "~/.config/hookonce")))
            argv = [*launcher, agent, event.event, "60"]
        else:
            line = entry if isinstance(entry, str) else self.entries(agent, event.native_event, scope)[0]
            argv = as_agent_starts(agent, line)
        return result_of(event, run_hook(argv, json.dumps(payload.data).encode(), str(cwd), env, 100))

    def fire(self, agent, native, stdin, cwd=None, env=None):
        """These very bytes through the agent's entry for an event."""
        argv = as_agent_starts(agent, self.entries(agent, native)[0])
        done = run_child(argv, stdin, {**self.env, **(env or {})}, 60, cwd=str(cwd or self.project))
        return subprocess.CompletedProcess(argv, done.code, done.stdout, done.stderr)


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_cli(*arguments, before=""):
    """In a process of its own, after the code in `before`."""
    code = f"{before}\nfrom hookonce.__main__ import main\nmain()"
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
