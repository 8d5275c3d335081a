"""Whose hooks a dispatcher runs: its own file's, and those of the other scope where no other entry would."""

from __future__ import annotations

import os

from hookonce._dispatch.selection import applies
from hookonce._generated.tables import ROUTES
from hookonce._project import (
    FILE_NAME,
    Hook,
    SetupError,
    home_path,
    load_hooks,
    managed_folder,
    project_around,
    user_folder,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.call import Call
    from hookonce._dispatch.subject import Subject
    from hookonce._project import HookFile

WAY_OUT = "Tool calls are refused until the person has mended that, as `hookonce sync` explains."
MANAGED_WAY_OUT = "Tool calls are refused until those who manage this machine have mended that."


class Scopes:
    def __init__(self, call: Call, subject: Subject) -> None:
        self._call = call
        self._subject = subject
        self._caller = subject.event["caller"] if subject.event["caller"] in ROUTES else call.agent
        self.problems: list[str] = []
        """Each is a file that cannot be used, and may hold a guard."""
        self.notices: list[str] = []
        self.unjudging: list[Hook] = []
        """Guards that the agent runs on a call as it came, and that we may not run on the changed one."""
        self._files: list[HookFile] = []
        self.hooks = self._own_hooks()
        is_carrying = call.is_users and not call.is_managed and not call.has("--alone")
        if is_carrying and (root := self._carried_project()):
            self.hooks += self._hooks_of_project(root, is_carried=True)
        if not call.is_users and not call.has("--alone") and "project_hides_user" in ROUTES.get(self._caller, {}):
            file = self._loaded(user_folder(), is_users=True)
            self.hooks += self._chosen(file) if self._has_agent(file) else []

    def guards(self) -> list[Hook]:
        """All that must judge a change. The agent gives the other scope's entry only what it sent to ours."""
        own = [hook for hook in self.hooks if hook.is_guard and "launcher" not in hook.table]
        if self._call.has("--alone"):
            return own
        if not self._call.is_managed and os.path.lexists(os.path.join(managed_folder(), FILE_NAME)):
            own.append(_launcher_of(managed_folder(), runs_all=False, is_managed=True))
        if self._call.is_managed or not self._call.is_users:
            file = self._loaded(user_folder(), is_users=True)
            own += [hook for hook in self._chosen(file) if hook.is_guard] if self._has_agent(file) else []
        root = (self._carried_project() or project_around(self._start())) if self._call.is_users else None
        return own + (self._hooks_of_project(root, is_carried=False) if root else [])

    def masks(self) -> list[str]:
        """The files' own forms of secret."""
        return [form for file in self._files for hook in file.all_hooks for form in hook.masks]

    def _own_hooks(self) -> list[Hook]:
        call = self._call
        file = self._loaded(call.folder, call.is_users, call.is_managed)
        is_optional = call.has("--launched")
        if file is None and not self.problems and not is_optional:
            self.problems.append(f"{os.path.join(call.folder, FILE_NAME)} is missing. {WAY_OUT}")
        hooks = self._chosen(file) if self._has_agent(file) or not is_optional else []
        if file is not None and not call.is_managed and self._has_own_entry(file):
            its_own = [hook.work for hook in file.all_hooks if hook.is_for(self._caller)]
            hooks = [hook for hook in hooks if hook.work not in its_own]
        for path in call.values("--list"):
            from hookonce._project.first_lists import listed_hooks

            try:
                hooks += [hook for hook in listed_hooks(path, call.agent) if applies(hook, self._subject)]
            except SetupError as error:
                self.problems.append(f"{error} {WAY_OUT}")
        return [hook for hook in hooks if hook.is_guard or not call.has("--guards")]

    def _loaded(self, folder: str, is_users: bool, is_managed: bool = False) -> HookFile | None:
        try:
            file = load_hooks(folder, is_users, is_managed)
        except SetupError as error:
            self.problems.append(f"{error} {MANAGED_WAY_OUT if is_managed else WAY_OUT}")
            return None
        self._files += [file] if file else []
        return file

    def _chosen(self, file: HookFile | None) -> list[Hook]:
        if file is None or self._call.has("--probe"):
            return [hook for hook in file.all_hooks if hook.use is None and hook.book is None] if file else []
        own = [hook for hook in file.all_hooks if hook.is_for(self._call.agent) or hook.is_for(self._caller)]
        return [hook for hook in own if applies(hook, self._subject)]

    def _has_agent(self, file: HookFile | None) -> bool:
        return file is not None and (self._caller in file.agents or self._call.agent in file.agents)

    def _has_own_entry(self, file: HookFile) -> bool:
        """Whether the caller runs another agent's entry here, and so would run each hook twice."""
        route, scope = ROUTES.get(self._caller, {}), "user" if self._call.is_users else "project"
        if scope not in route.get("also_reads", {}).get(self._call.agent, []) or self._caller not in file.agents:
            return False
        for path in route[scope]:
            try:
                with open(
                    home_path(path, route.get("moved_by", {}), route.get("windows_folders", {})), "rb"
                ) as settings:
                    if b"hookonce/run" in settings.read():
                        return True
            except OSError:
                continue
        return False

    def _start(self) -> str:
        """Not the event's `cwd`, which may be a folder that the model chose for one call."""
        return str(self._subject.event.get("projectDir") or os.getcwd())

    def _carried_project(self) -> str | None:
        """The project whose file the agent does not run by itself."""
        route = ROUTES.get(self._caller, {})
        for root in self._call.values("--project"):
            return root
        if not (route.get("lacks_project_hooks") or route.get("needs_root_start")):
            return None
        found = project_around(self._start())
        return found if route.get("lacks_project_hooks") or found != os.path.realpath(self._start()) else None

    def _hooks_of_project(self, root: str, is_carried: bool) -> list[Hook]:
        """All of them if it is carried, or else its guards."""
        from hookonce._state.trust import is_trusted

        may_run_code = bool(self._call.values("--project")) or is_trusted(root)
        try:
            file = load_hooks(root, is_users=False)
        except SetupError as error:
            self.problems += [] if may_run_code else [f"{error} {WAY_OUT}"]
            return [_launcher_of(root, is_carried)] if may_run_code else []  # its own runtime may be a later one
        hooks = [hook for hook in self._chosen(file) if self._has_agent(file) and (is_carried or hook.is_guard)]
        if may_run_code:
            return [_launcher_of(root, is_carried)] if hooks else []
        left_out = [hook for hook in hooks if not hook.runs_untrusted]
        if left_out and is_carried:
            names = ", ".join([hook.name for hook in left_out])
            self.notices.append(f"hookonce: not run: {names}. To run this project's hooks here: hookonce trust")
        elif self._carried_project() is None:
            self.unjudging += left_out
        return [hook for hook in hooks if hook.runs_untrusted]


def _launcher_of(root: str, runs_all: bool, is_managed: bool = False) -> Hook:
    """It stands for a project's or an organisation's hooks, which run with their own Python and runtime.

    It is final, since only that runtime knows which of them are.
    """
    options = ["--alone"] if runs_all else ["--alone", "--guards"]
    table = {"launcher": options, "on": [], "tools": [], "timeout": float("inf"), "on_error": "block", "final": True}
    return Hook(FILE_NAME, table, root, is_users=is_managed)
