"""The commands that git starts: its aliases, and those in its options and settings. Only a line with one loads it."""

from __future__ import annotations

from hookonce.shell._launch import Launch, aside, spaced, values_given
from hookonce.shell._model import Gap, Options, Word
from hookonce.shell._wrappers import GIT_COMMANDS, GIT_HELPERS, GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookonce.shell._follower import Follower
    from hookonce.shell._model import Program

SCRIPT_OPTIONS = {
    "archive": "--exec",
    "clone": "--upload-pack",
    "difftool": "-x --extcmd",
    "fetch": "--upload-pack",
    "filter-branch": (
        "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter "
        "--tag-name-filter"
    ),
    "ls-remote": "--upload-pack",
    "pull": "--upload-pack",
    "push": "--receive-pack --exec",
    "rebase": "-x --exec",
}
# How the names of the settings end whose value is a command.
COMMAND_SETTINGS = (
    *(".pager", ".editor", ".sshcommand", ".fsmonitor", ".external", ".askpass", ".helper"),
    *(".textconv", ".clean", ".smudge", ".cmd", ".driver"),
)
MOST_SETTINGS = 64


def git_launches(program: Program, shell: Follower) -> list[Launch]:
    """Adds the aliases that it defines to the shell's."""
    aliases, env = shell.git_aliases, shell.exported_value
    own = Options(program.argv[1:], GIT_VALUED, in_front=True)
    if not own.operands:
        return []
    front, (command, *arguments) = program.argv[: -len(own.operands)], own.operands
    settings = _settings(program, front[1:], env)
    for name, value in settings + (_configured(arguments) if command == "config" else []):
        if name.startswith("alias."):
            aliases.setdefault(name.removeprefix("alias."), {})[value] = None
    if command == "submodule" and "foreach" in arguments:
        words = Options(arguments[arguments.index(Word("foreach")) + 1 :], in_front=True).operands
        return [Launch(script=spaced(words), folder=Word(own.value("-C") or ".", "/", Gap("$sm_path")))]
    scripts = [value.removeprefix("!") for name, value in settings if _is_command(name)]
    scripts += filter(None, map(env, GIT_HELPERS))
    started = aside(scripts)
    for launch in started:  # a helper that runs git would else seem to start itself without end
        launch.assignments = [Word(name, "=") for name in (*GIT_HELPERS, "GIT_CONFIG_KEY_0")]
    started += aside(values_given(arguments, SCRIPT_OPTIONS.get(command, "")))
    if command == "bisect" and arguments[:1] == ["run"]:
        started.append(Launch(arguments[1:]))
    for value in [] if command in GIT_COMMANDS else aliases.get(command.lower(), {}):
        for each in shell.values_of(value):
            shell.budget.spend(len(program.argv))
            started += alias_launches(each, front, command, arguments)
    for launch in started:
        if launch.argv[:1] != front[:1] or launch.script is not None:
            launch.folder = own.value("-C")
        if command == "filter-branch":
            launch.folder = Word(launch.folder or ".", "/.git-rewrite/t")
    return started


def _is_command(setting: str) -> bool:
    return not setting.startswith("alias.") and (setting.endswith(COMMAND_SETTINGS) or setting.startswith("pager."))


def _settings(program: Program, options: list[Word], env: Callable[[str], Word | None]) -> list[tuple[str, Word]]:
    """Those that hold for this call, with their names in lower case."""
    pairs = [_split(each) for each in values_given(options, "-c", GIT_VALUED)]
    named = [_split(each) for each in values_given(options, "--config-env", GIT_VALUED)]
    pairs += [(name, env(variable) or Word()) for name, variable in named]
    for number in range(MOST_SETTINGS + 1):
        if not (name := env(f"GIT_CONFIG_KEY_{number}")):
            return pairs
        pairs.append((name.lower(), env(f"GIT_CONFIG_VALUE_{number}") or Word()))
    program.unknown = "it has too many settings"
    return pairs


def _split(setting: Word) -> tuple[str, Word]:
    name, equals, _ = setting.partition("=")
    return name.lower(), setting.removeprefix(name + equals)


def _configured(arguments: list[Word]) -> list[tuple[str, Word]]:
    operands = Options(arguments, "-f --file --blob -t --type --comment", in_front=True).operands
    if operands[:1] == ["set"]:
        operands = Options(operands[1:], "-f --file -t --type --comment", in_front=True).operands
    return [(operands[0].lower(), operands[1])] if operands[1:] else []


def alias_launches(alias: Word, front: list[Word], command: str, arguments: list[Word]) -> list[Launch]:
    if alias.startswith("!"):
        launch = Launch(arguments, Word(alias.removeprefix("!"), ' "$@"' * bool(arguments)))
    else:
        words = [Word(Gap(each) if "$" in each else each.strip("'\"")) for each in alias.split()]
        if words[:1] in ([], [command]):
            return []
        launch = Launch([*front, *words, *arguments])
    launch.is_aside = True
    return [launch]
