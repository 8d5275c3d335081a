"""When a command that cannot be known is worth a question. Under many agents a question is a refusal."""

from __future__ import annotations

from hookonce.hooks._guard._listings import few_sources, unfiltered
from hookonce.shell import Program, Word
from hookonce.shell._limits import SYNTAX_ERROR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What `eval "$(pyenv init -)"` and its like ask a tool for.
SETUP_WORDS = {"init", "env", "shellenv", "hook", "shell", "activate", "export", "completion", "completions"}
SETUP_TOOLS = ("ssh-agent", "dircolors", "lesspipe", "dbus-launch", "keychain", "fzf")
LOOKING_UP = ("find", "ls", "which", "command", "where", "get-childitem")
TEXT_TOOLS = ("echo", "printf", "cat", "sed", "awk", "grep", "base64", "type", "get-content", "select-string")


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
    if any(word.startswith("of=") for word in arguments):
        names.append("dd")
    for argv in [*([Word(name), *arguments] for name in names), arguments]:
        guess = type(program)(argv, program.folder)
        guess.stdin = program.stdin
        yield guess
