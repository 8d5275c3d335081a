"""Which of a program's arguments may be files, and what it does with each."""

from __future__ import annotations

from hookonce.paths._words._usages import (
    COPIERS,
    ENVIRONMENT_COMMANDS,
    ENVIRONMENT_IN_CODE,
    ENVIRONMENT_LOADERS,
    ENVIRONMENT_OPTIONS,
    FILE_TOOLS,
    INTERPRETERS,
    KEY_OPTIONS,
    MIXED_OPERANDS,
    NAMES_ONLY,
    TEXT_OPTIONS,
    USAGES,
    Usage,
)
from hookonce.shell import Options, Word
from hookonce.shell._wrappers import GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program

# It may show, change or delete the file; it only uses it; it puts another in its place; it does so if there is none.
OPENS, LOADS, REPLACES, CREATES = "opens", "loads", "replaces", "creates"
OPERAND, OTHER_OPTION = "*", "-"
SEPARATORS = str.maketrans(dict.fromkeys("\"'`;|&<>(){},=", " "))
COMMAND_ENDS = str.maketrans(dict.fromkeys(";|&>()`", "\n"))


class FileWord:
    """Without `is_sure`, the word is a file only if there is one of that name.

    With `is_plain`, it stands where the program takes nothing but a path.
    """

    def __init__(self, word: Word, access: str, is_sure: bool, is_plain: bool = False) -> None:
        self.word = word
        self.access = access
        self.is_sure = is_sure
        self.is_plain = is_plain


def file_words(program: Program, is_wrapper: bool) -> list[FileWord]:
    """Of a wrapper only its own options count: the rest belongs to what it starts."""
    name, words = _subcommand(program)
    if name in NAMES_ONLY:
        return []
    is_file_tool = program.plain_name in FILE_TOOLS
    usage = USAGES.get(name) or Usage()
    texts, files = {*usage.text.split(), *TEXT_OPTIONS.split()}, set(usage.files.split())
    environment = set() if is_file_tool else set(ENVIRONMENT_OPTIONS.split())
    loads = {*usage.loads.split(), *environment, *([] if is_file_tool else KEY_OPTIONS.split())} - files
    marked = set(usage.marked.split())
    arguments = list(_arguments(words, texts | files | loads | marked, usage.named.split(), is_file_tool))
    options = {option for option, _ in arguments}

    is_quiet = not options.isdisjoint(usage.quiet.split())
    is_shown = not is_quiet and _says_any(usage.shows, arguments)
    if (options & environment or name in ENVIRONMENT_LOADERS) and _prints_environment(program):
        is_shown = True
    pattern = _pattern_among(arguments, usage, name)
    target = _copy_target(program)
    takes_only_files = is_file_tool and program.plain_name not in MIXED_OPERANDS
    found = []
    for option, word in arguments:
        if not word or word.startswith("!") or option in texts or (is_wrapper and option not in files | loads):
            continue
        if option in marked and "@" not in word and "<" not in word and word.is_known:
            continue
        if word is pattern:
            # The yq that is written in Go reads its first operand as a file, if there is one.
            found += [FileWord(word, OPENS, False)] if name == "yq" else []
        elif word is target:
            found.append(FileWord(word, _copy_access(program), True))
        else:
            is_loaded = (option in loads and not is_shown) or (is_quiet and is_file_tool)
            is_plain = option in files or (option == OPERAND and takes_only_files)
            found.append(FileWord(word, LOADS if is_loaded else OPENS, is_file_tool or option in loads, is_plain))
    if program.plain_name.rstrip("0123456789.") in INTERPRETERS:
        code = " ".join([*words, program.stdin or ""])
        found += [FileWord(Word(text), OPENS, False) for text in code.replace('"', "'").split("'")[1::2]]
    return found


def redirected_files(program: Program) -> Iterator[FileWord]:
    for redirect in program.redirects:
        if redirect.access:
            is_copy = redirect.operator == ">" and program.plain_name == "cat" and len(program.argv) == 2
            yield FileWord(redirect.target, REPLACES if is_copy else OPENS, True)


def _subcommand(program: Program) -> tuple[str, list[Word]]:
    """The program's name in the tables, and the arguments that are left."""
    name, words = program.plain_name, program.argv[1:]
    if name == "git":
        operands = Options(words, GIT_VALUED, in_front=True).operands
        own = words[: len(words) - len(operands)]
        # A setting's file is for git's own use, but an alias may be any command.
        places = [word for before, word in zip(own, own[1:]) if before == "-C" or word.startswith("alias.")]
        return "git " + "".join(operands[:1]), operands[1:] + places
    if name == "openssl" and words:
        return f"openssl {words[0]}", words[1:]
    return name, words


def _arguments(words: list[Word], valued: set[str], named: list[str], has_end: bool) -> Iterator[tuple[str, Word]]:
    """Each option with its value, in order, also if it is repeated. One that is not `valued` comes whole as well."""
    rest = iter(words)
    for word in rest:
        name, equals, _ = word.partition("=")
        if word == "--" and has_end:
            yield from ((OPERAND, each) for each in rest)
        elif word == "-" or not word.startswith("-"):
            yield OPERAND, word
        elif name in valued:
            if name in named:
                next(rest, None)
            yield name, word.removeprefix(name + equals) if equals else next(rest, Word())
        elif word.startswith("--"):
            yield from [(name, Word()), (OTHER_OPTION, word)]
        else:
            yield from _letters(word, valued, rest)


def _letters(word: Word, valued: set[str], rest: Iterator[Word]) -> Iterator[tuple[str, Word]]:
    """The options in `-rne PATTERN`."""
    for end, letter in enumerate(word[1:], 2):
        if not letter.isalnum():
            break
        if "-" + letter in valued:
            yield "-" + letter, word.removeprefix(word[:end]) or next(rest, Word())
            return
        yield "-" + letter, Word()
    yield OTHER_OPTION, word


def _says_any(names: str, arguments: list[tuple[str, Word]]) -> bool:
    """Whether one of these options or operands is there. A long option may be cut short."""
    said = {word if option == OPERAND else option for option, word in arguments} if names else set()
    shortened = tuple(each for each in said if each.startswith("--") and len(each) > 2)
    return any(name in said or name.startswith(shortened) for name in names.split())


def _pattern_among(arguments: list[tuple[str, Word]], usage: Usage, name: str) -> Word | None:
    """The operand that is the pattern or the filter."""
    if usage.pattern is None or _says_any(usage.pattern, [each for each in arguments if each[0] != OPERAND]):
        return None
    operands = [word for option, word in arguments if option == OPERAND]
    if name == "yq" and operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del operands[0]
    return operands[0] if operands else None


def _copy_target(program: Program) -> Word | None:
    if program.plain_name not in COPIERS:
        return None
    options = program.options("-t --target-directory -S --suffix -m --mode -o --owner -g --group")
    is_plain = len(options.operands) == 2 and not options.has("-t --target-directory --exchange")
    return options.operands[1] if is_plain else None


def _copy_access(program: Program) -> str:
    options = program.options()
    spares = options.has("-n --no-clobber") or options.value("--update") == "none"
    return CREATES if spares and not options.has("-f --force -i --interactive") else REPLACES


def _prints_environment(program: Program) -> bool:
    """Whether its arguments have a command such as `printenv` or `echo $KEY`, or code that reads the environment."""
    text = "\n".join([*program.argv[1:], program.stdin or ""])
    words = text.translate(SEPARATORS).split()
    if any(sign in text for sign in ENVIRONMENT_IN_CODE) or any(word.endswith("/environ") for word in words):
        return True
    if "$" in text and ("echo" in words or "printf" in words):
        return True
    # `env` prints only where no command follows it, and `set` only where nothing does.
    for command in f"{' '.join(program.argv[1:])}\n{program.stdin or ''}".translate(COMMAND_ENDS).split("\n"):
        names = [word.rpartition("/")[2] for word in command.split() if word not in ("-p", "-0", "--null")]
        if "printenv" in names or (names and names[-1] in ENVIRONMENT_COMMANDS):
            return True
    return False
