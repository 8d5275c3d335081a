"""What a program starts. The readers of all but the everyday wrappers load only for a line that has one."""

from __future__ import annotations

from hookonce.shell._launch import Launch
from hookonce.shell._model import Options, Word, plain_name_of
from hookonce.shell._wrapper_names import may_be_rare_wrapper
from hookonce.shell._wrappers import (
    GIT_HELPERS,
    GIT_VALUED,
    PREFIXES,
    READERS,
    SHELL_NAMES,
    WINDOWS_SHELLS,
    WINDOWS_WRAPPERS,
    is_shell,
    prefixed,
    shell_launches,
    shell_options,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._follower import Follower
    from hookonce.shell._model import Program


# After these, `sh -c …` is only text, or runs in a container with files of its own.
NO_WRAPPERS = ("echo", "printf", "docker", "docker-compose", "podman", "nerdctl", "kubectl", "oc", "lxc", "adb")
GIT_SIGNS = ("alias.", "--exec", "--upload-pack", "--receive-pack", "--config-env")


def launches(program: Program, shell: Follower) -> list[Launch]:
    """Sets `program.unknown` if it starts something that cannot be read."""
    name, arguments = program.plain_name, program.argv[1:]
    if arguments and (key := f"{name} {arguments[0]}") in PREFIXES:
        return prefixed(program, PREFIXES[key], arguments[1:])
    if name in PREFIXES:
        return prefixed(program, PREFIXES[name], arguments)
    if is_shell(program):
        return shell_launches(program, arguments)
    if name in WINDOWS_WRAPPERS:
        from hookonce.shell._windows_tools import windows_launches

        return windows_launches(program)
    if name in READERS:
        return READERS[name](program, arguments)
    started = []
    if name == "git" and _git_may_start(arguments, shell):
        from hookonce.shell._git_commands import git_launches

        started = git_launches(program, shell)
    elif may_be_rare_wrapper(name, arguments):
        from hookonce.shell._rare_wrappers import rare_launches

        started = rare_launches(program)
    return started + _unlisted(program, arguments) if all(each.is_aside for each in started) else started


def _git_may_start(arguments: list[Word], shell: Follower) -> bool:
    operands = Options(arguments, GIT_VALUED, in_front=True).operands
    own, command = arguments[: len(arguments) - len(operands)], "".join(operands[:1])
    helpers = [*own, *filter(None, map(shell.exported_value, GIT_HELPERS))]
    return (
        command in ("submodule", "bisect", "filter-branch", "difftool")
        or command.lower() in shell.git_aliases
        or (command == "rebase" and Options(operands).has("-x"))
        or any(word.lower().startswith(GIT_SIGNS) for word in arguments)
        or any(" " in word or not word.is_known for word in helpers)
        or shell.exported_value("GIT_CONFIG_KEY_0") is not None
    )


def _unlisted(program: Program, arguments: list[Word]) -> list[Launch]:
    """There is no end to wrappers, but a program with `sh -c SCRIPT` among its arguments is one."""
    if program.plain_name not in NO_WRAPPERS:
        for index, word in enumerate(arguments):
            name, flag = plain_name_of(word), "".join(arguments[index + 1 : index + 2]).lower()
            if name in WINDOWS_SHELLS and flag.lstrip("/-").startswith(("c", "nop", "non", "enc")) and flag[0] in "/-":
                return [Launch(arguments[index:])]
            if name in SHELL_NAMES:
                options = shell_options(arguments[index + 1 : index + 9])
                has_more_options = not options.operands and len(arguments) > index + 9
                if (options.has("-c") and options.operands) or has_more_options:
                    return [Launch(arguments[index:])]
    return []
