"""The files whose content a command line may read or change, as far as its words show."""

from __future__ import annotations

import os

from hookonce import paths
from hookonce.shell import programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program, Word

# fmt: off
NAMES_ONLY = {
    "ls", "tree", "stat", "test", "[", "[[", "echo", "printf", "find", "fd", "du", "wc", "file", "basename", "dirname",
    "realpath", "readlink", "cd", "pushd", "mkdir", "chmod", "chown", "export", "ssh", "ssh-add",
}
NAMES_ONLY_IN_GIT = {"check-ignore", "status", "ls-files", "config"}
TEXT_FIRST = {"grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "jq", "yq"}
FILE_TOOLS = TEXT_FIRST | {
    "cat", "tac", "nl", "head", "tail", "less", "more", "bat", "cut", "sort", "diff", "strings", "xxd", "od", "base64",
    "source", ".", "cp", "mv", "ln", "rm", "tee", "touch", "dd", "install", "tar", "zip", "scp", "rsync", "curl", "git",
    "openssl", "ssh-keygen", "vi", "vim", "nano", "",
}
INTERPRETERS = {"python", "py", "node", "ruby", "perl", "php", "deno", "bun"}
TEXT_OPTIONS = {"--exclude", "--exclude-dir", "--ignore", "--message", "--grep", "--regexp"}
SEARCH_OPTIONS = "-e -f -A -B -C -m -t -g --regexp --file --expression --glob --include --exclude"
# fmt: on
SEPARATORS = str.maketrans(dict.fromkeys("\"'`;|&<>(){},=", " "))
MOST_MATCHES = 1000


def shell_files(script: str, shell: str | None, cwd: str) -> Iterator[tuple[str, str]]:
    """Each path, with the folder that it starts from. To `jq .key` or `make prod.env`, a word may be no file."""
    found = programs(script, shell, cwd=cwd, env=paths.known_variables(cwd))
    wrappers = {id(program.wrapper) for program in found}
    for program in found:
        if program.unknown and not program.argv:
            yield from ((word, cwd) for word in script.translate(SEPARATORS).split())
        targets = [value for each in program.redirects if each.access for value in each.target.values()]
        is_wrapper = id(program) in wrappers and program.plain_name not in ("xargs", "source", ".")
        words, are_files = _words_by_shell(program, is_wrapper)
        for folder in program.folder.values():
            yield from ((path, folder) for target in targets for path in _expanded(target, folder))
            for path in [path for word in words for path in _expanded(word, folder)]:
                if are_files or _may_exist(path, folder):
                    yield path, folder


def _words_by_shell(program: Program, is_wrapper: bool) -> tuple[list[str], bool]:
    """The words that may be files, and whether the program takes them for files."""
    words, is_file_tool = [] if is_wrapper else _words(program), program.plain_name in FILE_TOOLS
    if program.shell == "sh":
        return words, is_file_tool
    from hookonce.hooks._windows_files import windows_files, with_slashes

    files = windows_files(program)
    return (with_slashes(words), is_file_tool) if files is None else (files, True)


def _may_exist(path: str, folder: str) -> bool:
    """Where the disk is another system's, a word counts if it is spelled like a path."""
    real = paths.resolve(path, folder)
    return (path.startswith(".") or "/" in path or "\\" in path) if paths.is_foreign(real) else os.path.lexists(real)


def _words(program: Program) -> list[str]:
    if _only_names_files(program):
        return []
    arguments, texts = program.argv[1:], _texts(program)
    words: list[str] = []
    for word in arguments:
        if any(word is text for text in texts) or word.partition("=")[0] in TEXT_OPTIONS or word.startswith("!"):
            continue
        words += word.values()
        # What `find` or `ls` prints has the names that it was asked for.
        sources = [
            source for gap in word.gaps for source in gap.sources if source.plain_name in ("find", "fd", "ls", "echo")
        ]
        words += [each for source in sources if not {"!", "-not", "-prune"} & set(source.argv) for each in source.argv]
    if program.plain_name.rstrip("0123456789.") in INTERPRETERS:
        code = " ".join([*arguments, program.stdin or ""])
        words += code.replace('"', "'").split("'")[1::2]
    # As in `if=.env`, `@.env` and `HEAD:.env`.
    return words + [word.rpartition(mark)[2] for word in words for mark in "=@:" if mark in word and "://" not in word]


def _only_names_files(program: Program) -> bool:
    if program.plain_name != "git":
        return program.plain_name in NAMES_ONLY
    subcommand = "".join(program.options("-C -c").operands[:1])
    return subcommand in NAMES_ONLY_IN_GIT or (subcommand == "rm" and "--cached" in program.argv)


def _texts(program: Program) -> list[Word | None]:
    """The arguments that are a message or a search pattern."""
    texts: list[Word | None] = [word for option, word in zip(program.argv, program.argv[1:]) if option in TEXT_OPTIONS]
    if program.plain_name == "git":
        texts.append(program.options("-m").value("-m"))
    elif program.plain_name in ("jq", "yq"):
        texts += program.options().operands[:1]
    elif program.plain_name in TEXT_FIRST:
        options = program.options(SEARCH_OPTIONS)
        has_own_pattern = options.has("-e --regexp --expression -f --file")
        texts += [options.value("-e --regexp --expression")] if has_own_pattern else options.operands[:1]
    return texts


def _expanded(word: str, folder: str) -> list[str]:
    if "://" in word.replace("file://", "") or "\n" in word:
        return []
    if not any(mark in word for mark in "*?[") or "\0" in word:
        return [word]
    import glob
    import itertools

    matches = glob.iglob(os.path.join(glob.escape(folder), word))
    return [word.rstrip("*"), *itertools.islice(matches, MOST_MATCHES)]
