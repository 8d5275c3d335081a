"""The aliases in git's own files. It loads only for a command that git does not usually have."""

from __future__ import annotations

import os

from hookonce.paths import is_foreign, resolve
from hookonce.paths._checkouts import first_line, git_folder
from hookonce.shell import Options, Word
from hookonce.shell._git_commands import alias_launches
from hookonce.shell._literals import shell_word
from hookonce.shell._wrappers import GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.hooks._guard._places import Places
    from hookonce.shell import Program
    from hookonce.shell._choices import Allowance

LONGEST_CONFIG = 1_000_000


def aliased_scripts(program: Program, places: Places, allowance: Allowance) -> Iterator[str]:
    own = Options(program.argv[1:], GIT_VALUED, in_front=True)
    front, (command, *arguments) = program.argv[: -len(own.operands)], own.operands
    for place in places.of(own.value("-C") or Word("."), program.folder):
        stored = [value for path in _config_files(place.path) for value in _values(path, command.lower(), allowance)]
        for launch in [
            each for value in stored[-1:] for each in alias_launches(Word(value), front, command, arguments)
        ]:
            words = " ".join(map(shell_word, launch.argv))
            if launch.script is None:
                yield words
            else:  # git runs it at the top of the work tree
                top = f'cd {shell_word(own.value("-C") or Word("."))}; cd "$(git rev-parse --show-toplevel)"'
                yield f"{top}; sh -c {shell_word(launch.script)} git {words}"


def _config_files(folder: str) -> list[str]:
    """The last one holds."""
    if is_foreign(folder):
        return []
    git = git_folder(folder)
    shared = os.path.join(git, first_line(os.path.join(git, "commondir")))
    return [resolve("~/.config/git/config", folder), resolve("~/.gitconfig", folder), os.path.join(shared, "config")]


def _values(path: str, alias: str, allowance: Allowance) -> Iterator[str]:
    try:
        if not os.path.isfile(path):
            return
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read(LONGEST_CONFIG)
    except (OSError, ValueError):
        return
    if len(text) == LONGEST_CONFIG:
        allowance.give_up()
    section = ""
    for line in text.replace("\\\n", "").split("\n") if allowance.covers(len(text) // 16) else []:
        if line.lstrip().startswith("["):
            section, _, line = line.lstrip()[1:].partition("]")
        name, equals, value = line.partition("=")
        if equals and (section.strip().lower(), name.strip().lower()) == ("alias", alias):
            yield _unquoted(value)


def _unquoted(value: str) -> str:
    letters, rest, is_quoted = [], iter(value), False
    for letter in rest:
        if letter == "\\":
            letter = next(rest, "")
            letters.append({"n": "\n", "t": "\t"}.get(letter, letter))
        elif letter == '"':
            is_quoted = not is_quoted
        elif letter in "#;" and not is_quoted:
            break
        else:
            letters.append(letter)
    return "".join(letters).strip()
