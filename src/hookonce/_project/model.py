"""What a hookonce.toml says, once it is checked and its defaults are filled in."""

from __future__ import annotations

import os

from hookonce._json_text import unchecked_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

FILE_NAME = "hookonce.toml"
LOCAL_NAME = "hookonce.local.toml"
OWN_FOLDER = ".hookonce"
READY_GUARDS = ("guard", "secrets", "lock")


class SetupError(Exception):
    """Something that the person can put right. Its text says what."""


class Hook:
    """One table of `hooks`, or a file's rules of one kind.

    Exactly one of `use`, `call`, `program`, `shell` and `book` is set.
    """

    def __init__(self, name: str, table: Object, folder: str, is_users: bool) -> None:
        self.name = name
        self.table = table
        self.folder = folder
        """Of its file."""
        self.is_users = is_users
        self.use: str | None = table.get("use")
        self.options: Object = table.get("options", {})
        """A ready hook's, by their names on its command line."""
        self.call: str | None = table.get("call")
        self.program: list[str] | None = table.get("program")
        self.shell: str | None = table.get("shell")
        self.book: Object | None = table.get("rules")
        self.form: str = table.get("as", "sdk")
        self.events: list[str] = table["on"]
        self.tools: list[str] = table["tools"]
        """None at all means every tool."""
        self.agents: list[str] | None = table.get("agents")
        self.timeout: float = table["timeout"]
        self.on_error: str = table["on_error"]
        self.is_final: bool = table.get("final", False)
        """No grant and no pause reaches it. For rules: one of them is."""

    @property
    def root(self) -> str | None:
        """Where its rules' patterns start, wherever the agent was started. The user's start at each project's root."""
        return None if self.is_users else self.folder

    @property
    def work(self) -> tuple[object, ...]:
        """What it runs. Several tables have the same where a hook's settings differ by agent."""
        return self.use, self.options, self.call, self.program, self.shell, self.book

    @property
    def function_file(self) -> str:
        """Empty if it is no function."""
        return (self.call or "").rpartition(":")[0]

    @property
    def is_guard(self) -> bool:
        return self.on_error == "block" or self.runs_untrusted

    @property
    def runs_untrusted(self) -> bool:
        """Whether it runs no code and no command of its file's, and can only refuse."""
        return self.use in READY_GUARDS or bool(self.table.get("refuses"))

    @property
    def masks(self) -> list[str]:
        """Its own forms of secret."""
        return list(self.options.get("--mask", []))

    @property
    def rules(self) -> list[Object]:
        return rules_in(self.table)

    def is_for(self, agent: str) -> bool:
        return self.agents is None or agent in self.agents


def rules_in(table: Object) -> list[Object]:
    return [unchecked_json(text) for text in table["rules"]["rules"]] if "rules" in table else []


class HookFile:
    def __init__(self, content: Object, folder: str, is_users: bool) -> None:
        self.folder = folder
        self.agents: list[str] = content["agents"]
        self.is_vendored: bool = content["vendor"]
        self.hooks = [Hook(name, table, folder, is_users) for name, table in content["hooks"].items()]
        self.included: list[str] = content["include"]
        self.named: list[str] = content["named"]
        """What may be a hook's script or a file of rules, as it is written."""
        self.local_hooks: list[Hook] = []

    @property
    def named_paths(self) -> list[str]:
        return [os.path.join(self.folder, os.path.expanduser(path)) for path in self.named]

    @property
    def all_hooks(self) -> list[Hook]:
        return self.hooks + self.local_hooks

    @property
    def rules(self) -> list[Object]:
        return [rule for hook in self.all_hooks for rule in hook.rules]
