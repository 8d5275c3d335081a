"""The format of `[config]` in agents/*.toml: how `hookonce sync` registers the dispatcher, and what `doctor` looks at.

A file's path starts with `~/`, or is relative to the project's root. Its ending gives the format: JSON, TOML or YAML.
A *key* is the list of steps that lead to a value in such a file.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal, Optional, Union

from pydantic import BeforeValidator, StrictBool, StrictStr

from codegen.model_base import Several, Table

Scope = Literal["project", "user"]


class HookFile(Table):
    """A file that holds hooks. A bare path stands for one with these defaults."""

    path: str
    key: list[str] = ["hooks"]
    """Where the hooks are. Empty if they are the whole file."""
    key_is_optional: bool = False
    """Without the key they are the whole file, and adding the key would switch those off."""
    needs: dict[str, Any] = {}
    """Top-level settings without which the agent ignores the file."""
    only_keys: list[str] = []
    """Any other top-level key makes the agent ignore the file."""


HookFiles = list[Annotated[HookFile, BeforeValidator(lambda file: {"path": file} if isinstance(file, str) else file)]]


class Entry(Table):
    """How a hook command is written into those files."""

    layout: Literal["grouped", "flat", "list"] = "grouped"
    """grouped: EVENT → [{matcher, hooks: [HANDLER]}]. flat: EVENT → [HANDLER]. list: [HANDLER]."""
    handler: dict[str, str] = {"type": "command", "command": "$sh_or_powershell"}
    """A value may be `$event`, `$label` (unique to the scope and the event), or the command in the form for the shells
    that read it: `$sh`, `$powershell`, `$sh_or_powershell`, `$sh_or_cmd`, `$sourced` where it must be one short
    command in both sh and PowerShell, or `$sh_or_refusal` for a POSIX shell that may find no `sh`."""
    nested: dict[str, list[str]] = {}
    """Keys of the handler that stand in a table of their own, by that table's key."""
    flat_events: list[str] = []
    """Native events whose handlers have no group, though the layout is grouped."""
    matcher: Optional[str] = None
    """What a group needs to match every tool, if leaving it out is not known to."""
    shell: Literal["sh", "bash", "user"] = "sh"
    """What starts the command on Linux and macOS. `user` is the person's own."""
    windows_shells: list[Literal["pwsh", "powershell", "cmd", "git-bash", "outer-git-bash"]] = ["pwsh", "powershell"]
    """On Windows, the first of these that is installed. The last kind counts only if the agent was started from it."""
    timeout_key: str = "timeout"
    """Empty if the agent has none."""
    timeout_unit: Literal["seconds", "milliseconds"] = "seconds"
    longest_wait: dict[str, int] = {}
    """The most seconds that the agent gives a hook, by native event or `*`."""
    fail_closed: dict[str, Union[StrictStr, StrictBool]] = {}
    """Added to a gate's handler, so that a hook that fails or times out blocks."""
    refusal_stdout: Optional[str] = None
    """What an entry or a launcher prints when it refuses by itself, where exit 2 alone does not block."""
    matcher_key: str = "matcher"
    event_keys: dict[str, str] = {}
    """Native events that the config spells otherwise than the payload."""
    other_event_keys: dict[str, str] = {}
    """A second spelling of each. A file must not have both."""
    only_keys: list[str] = []
    """With any other key in one handler, the agent loads no hook from the file."""
    only_events: list[str] = []
    """Likewise with any other event."""
    takes: list[Literal["comments", "trailing commas", "byte-order mark", "symlink"]] = ["symlink"]
    """What the agent accepts in a file. With anything else, it loads no hook from it."""
    first_file_hides: bool = False
    """An event in one of a scope's files hides that event in the later ones."""
    merges_scopes: bool = False
    """A project's entry displaces the user's of the same `$label`."""
    may_start_in_subfolder: bool = False
    """A project's hook may start in the folder of the file that names it. Only cmd's form needs to know."""
    project_variable: Optional[str] = None
    """Names the project's root. Needed only if the hook's folder follows the agent's `cd`."""


class Setting(Table):
    """It holds if, in the first file that has the key, its value is one of `values`, or a list that has one.

    All three may use `$project` (its root) and `$file` (the entry's or the bridge's), and for one entry `$event`
    (in snake_case), `$group` and `$handler` (their positions), `$command` and `$hash`. A file with no ending is
    the list of its lines.
    """

    files: Several[str]
    key: list[str]
    values: Several[Union[StrictStr, StrictBool]]
    under: dict[str, list[str]] = {}
    """By a file's name, the steps that come before the key there."""
    scopes: list[Scope] = ["project", "user"]
    """Whose hooks it concerns."""


class Trust(Table):
    """A step that only the person may take, before which the hook does not run."""

    step: str
    scopes: list[Scope] = ["project"]
    taken: Several[Setting] = []
    """Any of them shows that it was taken, or is not needed. Without one, `doctor` cannot tell."""
    inherited: bool = True
    """`$project` may also be a folder above the project."""
    hashed: Optional[dict[str, Any]] = None
    """`$hash` is the SHA-256 of this as compact, sorted JSON, with `$event`, `$matcher`, `$command`, `$timeout`,
    and `$failure` for its `onFailure`."""


class Enabling(Table):
    """A list in the agent's settings that must name the bridge."""

    file: str
    key: list[str]
    item: str


class Managed(Table):
    """The file in which an organisation registers hooks for everyone on a machine."""

    paths: dict[Literal["linux", "macos", "windows"], str]
    needs: dict[str, int] = {}
    pins: dict[str, Any] = {}
    """Settings that are written with the entries, so that no project or user can turn them off."""
    notes: list[str] = []
    """What can still turn them off."""


class Locked(Table):
    """Settings that `lock` watches, beyond the entries, the switches and trust. In a key, `*` is any step."""

    files: Several[str]
    keys: list[list[str]] = []
    kinds: dict[str, Literal["str", "list", "dict"]] = {}
    """By dotted key, the usual settings of a file that the agent ignores whole if one has another kind of value."""


class Config(Table):
    program: Optional[str] = None
    """Its name on PATH."""
    version_arguments: list[str] = ["--version"]
    """They make it print its version. The tested one is its dialect's."""
    folder: Optional[str] = None
    """If this exists, the agent counts as found without its program, as an editor does."""
    moved_by: dict[str, str] = {}
    """Variables whose value stands in for the start of a `~/` path, and that start."""
    windows_folders: dict[str, str] = {}
    """Starts of `~/` paths that on Windows lie under `%APPDATA%` or `%LOCALAPPDATA%`, unless a variable moves them."""

    project: HookFiles = []
    user: HookFiles = []
    """The installer writes to the first of each. For an agent with a `[bridge]`, they are only documented."""
    other_files: HookFiles = []
    """Where else people register hooks, with `*` in a file's name for any. `import` reads them too."""
    managed: Optional[Managed] = None
    entry: Entry = Entry()
    enabling: Optional[Enabling] = None
    skipped_events: list[str] = []
    """Native events that are never registered: they double another, or the config does not take them."""
    also_match: dict[str, Several[str]] = {}
    """For a common tool, native tools that do its work under another common name."""

    hook_variable: Optional[str] = None
    """The agent sets it for every hook. Needed where one agent runs another's hooks."""
    also_reads: dict[str, list[Scope]] = {}
    """The agents whose hooks it runs too."""

    trust: list[Trust] = []
    needs_git: bool = False
    """It loads a project's hooks only in a git repository."""
    needs_root_start: bool = False
    """It loads a project's hooks only when it is started in the project's root."""
    project_hides_user: bool = False
    """It reads a project's file in place of the user's, so `sync` never makes one."""
    event_field: Optional[str] = None
    """Its payloads do not name their event. The dispatcher adds its entry's under this key."""
    switches: list[Setting] = []
    """Each turns the hooks off."""
    off_arguments: list[str] = []
    """With one of these among its arguments, it may start without some hooks."""
    off_variables: list[str] = []
    """Likewise in its environment. Those of `moved_by` count too."""
    locked: list[Locked] = []
    notes: list[str] = []
    """What `install` should tell the person, beyond what follows from the data."""
