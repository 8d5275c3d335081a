"""Where things are: the project's root, the user's folders, and the agents on this machine."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from hookonce._generated.catalog import AGENTS, Agent, Config, HookFile
from hookonce._process.lookup import which
from hookonce._project import FILE_NAME, OWN_FOLDER, home_path, user_folder
from hookonce._state import MANAGED_FOLDERS


@dataclass(frozen=True)
class Scope:
    name: str
    """`project`, `user` or `managed`."""
    root: Path
    """The project's root, or the home folder."""

    @property
    def is_project(self) -> bool:
        return self.name == "project"

    @property
    def is_managed(self) -> bool:
        return self.name == "managed"

    @property
    def flag(self) -> str:
        """What a command needs after its name to act on this scope."""
        return "" if self.is_project else f" --{self.name}"

    @property
    def file(self) -> Path:
        return (self.root if self.is_project else Path(user_folder())) / FILE_NAME

    @property
    def own_folder(self) -> Path:
        """Of the launchers and the runtime."""
        return self.root / OWN_FOLDER if self.is_project else Path(user_folder())

    @property
    def folder_in_use(self) -> PurePath:
        """Where `own_folder` is when an agent runs."""
        return self.own_folder

    def path(self, config: Config, path: str) -> Path:
        return user_path(config, path) if path.startswith("~") else self.root / path

    def hook_files(self, agent: Agent) -> list[HookFile]:
        if not self.is_project:
            return agent.config.user
        is_ours_to_make = not agent.config.project_hides_user
        return [file for file in agent.config.project if is_ours_to_make or (self.root / file.path).exists()]

    def agent_folder(self, agent: Agent) -> str | None:
        """Where hookonce keeps its files for this agent, as the data would write it. None if it has no hooks here."""
        if agent.bridge:
            return agent.bridge.project if self.is_project else agent.bridge.user
        files = self.hook_files(agent)
        is_editable = files and files[0].path.endswith((".json", ".toml"))
        if not is_editable:
            return None
        return str(PurePosixPath(files[0].path).with_name("hookonce")) if "/" in files[0].path else OWN_FOLDER


@dataclass(frozen=True)
class ManagedScope(Scope):
    """An organisation's. Its `root` stands for the top of the file system on the machines that get its files."""

    system: str

    @property
    def file(self) -> Path:
        return self.own_folder / FILE_NAME

    @property
    def own_folder(self) -> Path:
        return self.root / _from_the_top(MANAGED_FOLDERS[self.system])

    @property
    def folder_in_use(self) -> PurePath:
        return PurePosixPath(MANAGED_FOLDERS[self.system])

    def hook_files(self, agent: Agent) -> list[HookFile]:
        managed = agent.config.managed
        if managed is None or self.system not in managed.paths:
            return []
        return [HookFile(_from_the_top(managed.paths[self.system]), ["hooks"], False, managed.needs, [])]

    def agent_folder(self, agent: Agent) -> str | None:
        return None if agent.bridge else super().agent_folder(agent)


def _from_the_top(path: str) -> str:
    return path.removeprefix("C:").lstrip("/")


def user_scope() -> Scope:
    return Scope("user", Path.home())


def project_scope() -> Scope:
    """The nearest folder, from here upwards, that is a repository or has hooks of ours. Else this one."""
    here, home = Path.cwd(), Path.home().resolve()
    for folder in [here, *here.parents]:
        if folder == home:
            break
        scope = Scope("project", folder)
        is_root = (folder / ".git").exists() or (os.path.lexists(scope.file) and scope.file != user_scope().file)
        if is_root or any(_has_hooks(scope, agent) for agent in AGENTS.values()):
            return scope
    return Scope("project", here)


def scopes() -> list[Scope]:
    """In the home folder there is no project: its `.claude` is the user's."""
    project = project_scope()
    return [user_scope()] if project.root == Path.home().resolve() else [project, user_scope()]


def user_path(config: Config, path: str) -> Path:
    return Path(home_path(path, config.moved_by, config.windows_folders))


def shown(path: Path, scope: Scope) -> str:
    """Short, for a person."""
    if scope.is_managed or not path.is_relative_to(scope.root):
        return str(path)
    return ("" if scope.is_project else "~/") + path.relative_to(scope.root).as_posix()


def found_at(agent: Agent) -> str | None:
    """The agent's program, or else its folder of settings."""
    config = agent.config
    if config.program and (program := which(config.program)):
        return program
    return str(folder) if config.folder and os.path.isdir(folder := user_path(config, config.folder)) else None


def _has_hooks(scope: Scope, agent: Agent) -> bool:
    folder = scope.agent_folder(agent)
    if folder is None or folder == OWN_FOLDER:
        return False
    return os.path.exists(scope.root / folder / (agent.bridge.hook_list if agent.bridge else ""))
