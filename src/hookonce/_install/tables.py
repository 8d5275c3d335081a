"""Between a hook's command line and its table in hookonce.toml."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from hookonce._bundle import is_bundle, ready_hook_in
from hookonce._bundle.sources import BundleError, sources_of
from hookonce._dispatch.adapter import FORMS, Options
from hookonce._dispatch.commands import is_python, script_of
from hookonce._generated.catalog import AGENTS, EVENTS, TOOLS
from hookonce._install.editor import Editor, Table
from hookonce._install.names import NAME, READY_PACKAGE, READY_START, module_of, ready_hook_name, run_options_at
from hookonce._install.places import Scope
from hookonce._process.child import shell_command
from hookonce._project import Hook
from hookonce._project.keys import FOREIGN_KEYS, NATIVE, OTHER_TOOL, key_of, option_defaults, usual_settings
from hookonce.hooks._catalog import READY, validate_options
from hookonce.hooks._options import read_options

PROJECT_PYTHON = re.compile(r"(\./)?\.?venv/(bin|Scripts)/python[\d.]*(\.exe)?")


def ready_table(ready: str, words: Sequence[str]) -> Table:
    """Raises ValueError for options that the hook would refuse."""
    options = read_options(words, option_defaults(ready))
    validate_options(ready, options)
    return {"use": ready, **_option_keys(ready, options)}


def command_table(command: list[str], scope: Scope, keeps_python: bool) -> Table:
    """What a table says of a command that starts in the scope. Raises ValueError."""
    ready = (module_of(command) or "").removeprefix(READY_PACKAGE)
    if ready in READY and ready != module_of(command):
        at = next(at for at, word in enumerate(command) if word in ("-c", "-m"))
        return ready_table(ready, command[at + 2 :])
    table: Table = {}
    if options_at := run_options_at(command):
        options = Options(command[options_at:])
        command, keeps_python = options.command, True
        table = {"as": options.form, **({"on_error": "block"} if options.on_error == "block" else {})}
        table.update({"timeout": math.ceil(options.timeout)} if options.timeout else {})
    is_own_python = scope.is_project and PROJECT_PYTHON.fullmatch(command[0])
    if is_own_python or (is_python(command[0]) and not keeps_python and _needs_only_hookonce(command, scope)):
        command = ["python3", *command[1:]]
    home = Path.home().as_posix() + "/"
    words = [f"~/{word[len(home) :]}" if not scope.is_project and word.startswith(home) else word for word in command]
    return {"program": words, **table}


def bundled_ready_hook(table: Table, scope: Scope) -> str | None:
    """The ready hook that the table's program is a bundle of. It needs that hook's events and `on_error`."""
    command = table["program"]
    script = os.path.expanduser(script_of(command) or command[0])
    try:
        ready = ready_hook_in(scope.root / script)
    except (OSError, ValueError):
        return None
    return ready if ready in READY else None


def with_settings(table: Table, events: Sequence[str], tools: Sequence[str], timeout: int, on_error: str) -> Table:
    """Without what the hook has by default. Where `hookonce run` had settings too, the stricter stand."""
    usual = usual_settings(table.get("use"))
    settings = {
        "on": ([event for event in EVENTS if event in events], [event for event in EVENTS if event in usual.events]),
        "tools": (list(tools), list(usual.tools)),
        "timeout": (min(timeout, table.get("timeout", timeout)), usual.timeout),
        "on_error": (table.get("on_error", on_error), usual.on_error),
    }
    own = {key: value for key, value in table.items() if key not in settings}
    return {**own, **{key: value for key, (value, default) in settings.items() if value != default}}


def table_of(hook: Hook) -> Table:
    """In the form that the functions above give, however the person wrote it. It has no `agents`."""
    if hook.use:
        table = {"use": hook.use, **_option_keys(hook.use, hook.options)}
    else:
        table = {
            key: hook.table[key]
            for key in ("call", "program", "shell", "as", *FOREIGN_KEYS)
            if hook.table.get(key, "sdk") != "sdk"
        }
    return with_settings(table, hook.events, hook.tools, int(hook.timeout), hook.on_error)


def command_of(hook: Hook) -> list[str] | None:
    """The argv that does by itself what the table says. A function has none."""
    if hook.use:
        given = [
            (option, value) for option, value in hook.options.items() if value != option_defaults(hook.use)[option]
        ]
        values = [(option, each) for option, value in given for each in (value if isinstance(value, list) else [value])]
        words = [word for option, value in values for word in ([option] if value is True else [option, str(value)])]
        return ["python3", "-c", READY_START.format(hook.use), *words]
    command = shell_command(hook.shell) if hook.shell else hook.program
    if command is None or hook.form not in FORMS:
        return command and [
            os.path.expanduser(word) if hook.is_users and word[:2] == "~/" else word for word in command
        ]
    policy = ["--on-error", "block"] * (hook.on_error == "block")
    return ["hookonce", "run", *policy, *["--as", hook.form] * (hook.form != FORMS[0]), "--", *command]


def released_name(hook: Hook) -> str:
    """The name that `install` gives it. A hook that was written by hand has its table's."""
    if hook.use and re.fullmatch(rf"{hook.use}(-\d+)?", hook.name):
        return ready_hook_name(hook.use)
    found = re.fullmatch(rf"({NAME})(-\d{{1,2}})?", hook.name)
    return found[1] if found else hook.name


def tool_in_the_file(tool: str) -> str:
    """From the name that `--tool` takes. Claude Code's name for an MCP tool then holds under every agent."""
    if tool in TOOLS or re.fullmatch(OTHER_TOOL, tool):
        return tool
    mcp = re.fullmatch(r"mcp__([^/]+?)__(.+)", tool)
    return f"mcp:{mcp[1]}/{mcp[2]}" if mcp else NATIVE + tool


def same_hooks(editor: Editor, names: Sequence[str], table: Table | None) -> list[Hook]:
    """The tables that are one hook: it has several where its settings differ by agent."""
    program = table and table.get("program") and (table["program"], table.get("as", "sdk"))
    return [
        hook
        for hook in editor.file.hooks
        if hook.book is None
        and (hook.name in names or released_name(hook) in names or (hook.program, hook.form) == program)
    ]


def by_agent(hooks: Sequence[Hook], agents: Sequence[str]) -> dict[str, Table]:
    return {agent: table_of(hook) for hook in hooks for agent in agents if hook.is_for(agent)}


def write_tables(editor: Editor, name: str, old: list[Hook], wanted: Mapping[str, Table], names_agents: bool) -> None:
    """Make the `old` tables give each agent its `wanted` one.

    With `names_agents`, a new table lists its agents even if they are all of the file's.
    """
    tables = [table for at, table in enumerate(wanted.values()) if table not in list(wanted.values())[:at]]
    spare = [hook for hook in old if table_of(hook) not in tables]
    for table in tables:
        agents = [agent for agent in AGENTS if wanted.get(agent) == table]
        hook = next((each for each in old if table_of(each) == table), None) or (spare.pop(0) if spare else None)
        is_named = set(agents) != set(editor.agents) or (names_agents if hook is None else hook.agents is not None)
        written = {**table, **({"agents": agents} if is_named else {})}
        if hook is None:
            own_name = editor.fresh_name(table.get("use", name))
            editor.add(own_name, {key: value for key, value in written.items() if (key, value) != ("use", own_name)})
        else:
            had = [agent for agent in AGENTS if agent in hook.agents] if hook.agents else None
            editor.change(hook.name, {**table_of(hook), **({"agents": had} if had else {})}, written)
        old = [each for each in old if each is not hook]
    for hook in old:
        editor.remove(hook.name)


def _option_keys(ready: str, options: Table) -> Table:
    return {key_of(option): value for option, value in options.items() if value != option_defaults(ready)[option]}


def _needs_only_hookonce(command: list[str], scope: Scope) -> bool:
    """Then any Python will do, and the file need not name this machine's."""
    script = script_of(command)
    if script is None or "-I" in command or "-E" in command:  # These keep it from the runtime.
        return False
    path = scope.root / script
    try:
        return not path.exists() or is_bundle(path) or bool(sources_of(path))
    except (BundleError, OSError):
        return False
