"""A throwaway home and project for one agent. Of the person's, it gets only our entries, launcher and runtime."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from hookonce._core.dialect import GATES
from hookonce._generated.catalog import Agent
from hookonce._install.changes import Changes
from hookonce._install.editor import file_in
from hookonce._install.own_files import NAMES
from hookonce._install.places import Scope, scopes, user_scope
from hookonce._install.survey import registry_of
from hookonce._install.sync import events_in_use, is_carrier
from hookonce._live.recipe import with_settings
from hookonce._process.child import run_child
from hookonce._process.finished import Finished
from hookonce._process.lookup import which
from hookonce._project import FILE_NAME, OWN_FOLDER, SetupError

REFUSED, REASON = "hookonce-refused", "The probe rule refuses this."
RULE = f'[rules.probe]\ncommand = "mkdir {REFUSED}"\nblock = "{REASON}"\n'
USER_FOLDER = ".config/hookonce"
# None of these can hold a key.
PASSED_ON = ["SHELL", "LANG", "LC_ALL", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "MSYSTEM"]
SETUP_SECONDS = 60
# With another home, Python would no longer find a package that was installed with `--user`.
HOOKONCE = [
    sys.executable,
    "-I",
    "-c",
    f"import sys; sys.path[:] = {list(map(os.path.abspath, sys.path))!a}; from hookonce.__main__ import main; main()",
]


class Stage:
    def __init__(self, agent: Agent, folder: Path) -> None:
        self._agent = agent
        self.home, self.project = folder / "home", folder / "project"
        folders = {
            **dict.fromkeys(["HOME", "USERPROFILE"], self.home),
            **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], folder / "tmp"),
            **{name: self._place(start) for name, start in agent.config.moved_by.items()},
            "PWD": self.project,
        }
        if sys.platform == "win32":
            folders.update(APPDATA=self.home / "AppData/Roaming", LOCALAPPDATA=self.home / "AppData/Local")
        for each in folders.values():
            each.mkdir(parents=True, exist_ok=True)
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env.update({name: str(path) for name, path in folders.items()}, DO_NOT_TRACK="1")
        # The launcher may find its Python in the person's project or home, which are not here.
        self.env["PATH"] = os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable)])

    def run(self, command: list[str], seconds: float = SETUP_SECONDS) -> Finished:
        argv = [which(command[0]) or command[0], *command[1:]]
        return run_child(argv, b"", self.env, seconds, cwd=str(self.project), is_merged=True, is_apart=True)

    def add_settings(self, files: dict[str, dict[str, object]]) -> None:
        for name, settings in files.items():
            path = self.home / name
            _write(path, with_settings(name, path.read_bytes() if path.exists() else None, settings))

    def set_up(self) -> str:
        """Gives whose entries it has: the `project`'s, the `user`'s, or `new` ones. Raises SetupError."""
        own = self._scope_in_use()
        is_users = not own.is_project if own else Scope("project", self.project).agent_folder(self._agent) is None
        head = f"version = 1\nagents = {json.dumps([self._agent.id])}\n"
        _write(self.home / USER_FOLDER / FILE_NAME if is_users else self.project / FILE_NAME, (head + RULE).encode())
        if own and own.is_project and self._agent.config.project_hides_user:
            _write(self.project / self._agent.config.project[0].path, b"{}")
        if which("git") is None or self.run(["git", "init", "--quiet"]).code != 0:
            (self.project / ".git").mkdir(exist_ok=True)
        done = self.run([*HOOKONCE, "sync", *["--user"] * is_users])
        if done.code != 0:
            raise SetupError(done.stderr.strip() or f"sync {done.fault}")
        # From any other folder, the user's entry would start the person's own hooks.
        if own is None or (is_users and own.own_folder != Path.home() / USER_FOLDER):
            return "new"
        self._copy(own)
        return own.name

    def _scope_in_use(self) -> Scope | None:
        """Whose entry has to guard this agent's calls here."""
        for scope in scopes():
            changes = Changes(scope)
            file = file_in(changes)
            if file and self._agent.id in file.agents and GATES[0] in events_in_use(file):
                if registry_of(self._agent, changes):
                    return scope
                if is_carrier(self._agent):
                    return user_scope()
        return None

    def _copy(self, scope: Scope) -> None:
        """Over the new ones. What the person lacks is taken away."""
        folder = self.project / OWN_FOLDER if scope.is_project else self.home / USER_FOLDER
        changes = Changes(scope)
        contents = {folder / name: changes.read(scope.own_folder / name) for name in NAMES}
        registry = registry_of(self._agent, changes)
        assert registry is not None
        contents.update({self._place(name): content for name, content in registry.ours_alone().items()})
        for path, content in contents.items():
            _write(path, content)
        if not scope.is_project and sys.platform != "win32":
            link = self.home / ".local/bin/python3"  # the user's launcher takes no Python from PATH
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(sys.executable)

    def _place(self, name: str) -> Path:
        return self.home / name[2:] if name.startswith("~") else self.project / name


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
