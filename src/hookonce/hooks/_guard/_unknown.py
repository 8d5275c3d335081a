"""When a command that cannot be known is worth a question. Under many agents a question is a refusal."""

from __future__ import annotations

from hookonce.hooks._guard._listings import few_sources, unfiltered
from hookonce.shell import Options, Program, Word
from hookonce.shell._languages import INTERPRETERS, language_of
from hookonce.shell._limits import STEPS_PER_WORD, SYNTAX_ERROR
from hookonce.shell._starts import NO_WRAPPERS
from hookonce.shell._wrappers import is_shell, is_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell._choices import Allowance

# What `eval "$(pyenv init -)"` and its like ask a tool for.
SETUP_WORDS = {"init", "env", "shellenv", "hook", "shell", "activate", "export", "completion", "completions"}
SETUP_TOOLS = ("ssh-agent", "dircolors", "lesspipe", "dbus-launch", "keychain", "fzf")
LOOKING_UP = ("find", "ls", "which", "command", "where", "get-childitem")
TEXT_TOOLS = ("echo", "printf", "cat", "sed", "awk", "grep", "base64", "type", "get-content", "select-string")
HIDDEN_NAMES = frozenset(("git", "rm", "rimraf", "find", "rsync", "dd", "chmod", "chown"))
# Their arguments may spell a command that they do not run, or not among these files.
# fmt: off
ONLY_NAMING = {
    *TEXT_TOOLS, *LOOKING_UP, *NO_WRAPPERS, "rg", "man", "tldr", "info", "help", "whatis", "whereis", "apropos",
    "alias", "pgrep", "pkill", "logger", "say", "test", "[", ":", "true", "write-host", "write-output", "hookonce",
    "incus", "vagrant", "multipass", "limactl", "colima", "minikube", "container", "apptainer", "singularity", "heroku",
    "podman-compose", "gsutil", "mc", "s3cmd", "s5cmd", "azcopy", "mpremote", "ampy",
}
# fmt: on


def is_for_another_shell(program: Program) -> bool:
    """Not every agent says which shell it uses, so a line that was read as Bash may be run by PowerShell or cmd."""
    name = program.plain_name if program.shell == "sh" else ""
    has_tree_flag = any(word.lower() in ("/s", "/s/q") for word in program.argv)
    is_cmdlet = name in ("remove-item", "iex", "invoke-expression", "format-volume", "clear-disk")
    return is_cmdlet or (name in ("rd", "rmdir", "del", "erase") and has_tree_flag)


def is_another_language(program: Program) -> bool:
    """To a shell, `f(x)` is a syntax error, and `links[0]` a pattern in place of a program's name."""
    has_pattern_for_name = bool(program.argv) and program.argv[0].is_known and not program.name
    return has_pattern_for_name or (program.unknown or "").startswith(SYNTAX_ERROR)


def is_tool_setup(word: Word) -> bool:
    """Running what an installed tool prints for the shell is no worse than running the tool."""
    sources = [source for gap in word.gaps for source in gap.sources]
    return bool(sources) and all(
        source.plain_name in SETUP_TOOLS
        or (source.plain_name not in TEXT_TOOLS and any(_asks_for_setup(each) for each in source.argv[1:4]))
        for source in sources
    )


def _asks_for_setup(argument: str) -> bool:
    return not SETUP_WORDS.isdisjoint(argument.replace(".", "-").split("-"))


def may_be_any_command(program: Program) -> bool:
    """As `$LINE` may. A path, or a name with arguments, is one program, and those are not read in any case."""
    if is_shell(program) and program.stdin is None:
        return False
    name = program.argv[0]
    listers = [unfiltered(source)[0].plain_name for source in few_sources(name) or []]
    is_path = any("/" in part or "\\" in part for part in name.parts if isinstance(part, str))
    is_looked_up = bool(listers) and all(lister in LOOKING_UP for lister in listers)
    return len(program.argv) == 1 and not (is_path or is_looked_up or is_tool_setup(name))


def guesses(program: Program) -> Iterator[Program]:
    """What a program of unknown name may be, by its arguments: `$RM -rf /` is `rm`, and `$SUDO rm` a wrapper."""
    arguments = program.argv[1:]
    flags = program.options().given
    names = ["git"]
    if all(flag in ("-r", "-R", "-f", "-v", "--recursive", "--force", "--no-preserve-root") for flag in flags):
        names.append("rm")
    if program.shell != "sh" and any(word.lower() in ("-recurse", "/s") for word in arguments):
        names.append("rd")
    if "-delete" in arguments:
        names.append("find")
    if any(word.startswith("of=") for word in arguments):
        names.append("dd")
    for argv in [*([Word(name), *arguments] for name in names), arguments]:
        guess = type(program)(argv, program.folder)
        guess.stdin = program.stdin
        yield guess


def guessed_scripts(program: Program) -> list[Word]:
    """`$RUNNER -c SCRIPT` may be a shell."""
    options = Options(program.argv[1:], in_front=True)
    return options.operands[:1] if options.has("-c") and language_of(program) not in INTERPRETERS else []


def hidden_commands(program: Program, allowance: Allowance) -> Iterator[Program]:
    """There is no end to wrappers. Any program may be one if `git`, or at its start `rm` or its like, follows it."""
    arguments = program.argv[1:]
    if HIDDEN_NAMES.isdisjoint(arguments) or program.plain_name in ONLY_NAMING or is_wrapper(program):
        return
    has_subcommand = False
    for index, (before, word) in enumerate(zip(["", *arguments], arguments)):
        # `tool bucket rm -r /a` is the tool's own `rm`.
        is_start = word == "git" or before == "--" or not has_subcommand or "-rf" in arguments[index + 1 : index + 2]
        if word in HIDDEN_NAMES and is_start and allowance.covers(STEPS_PER_WORD * (len(arguments) - index)):
            yield Program(arguments[index:], program.folder)
        has_subcommand |= not (word.startswith("-") or before.startswith("-") or word in ("run", "exec"))
