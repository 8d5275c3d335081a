"""The files whose content a command line may read or change, as far as its words show."""

from __future__ import annotations

import os

from hookonce.paths._spelling import known_variables
from hookonce.paths._words._any_shell import is_pattern, may_exist, words_by_shell
from hookonce.paths._words._file_words import LOADS, OPENS, SEPARATORS, FileWord, redirected_files
from hookonce.shell import Word
from hookonce.shell._choices import Allowance, has_numbers, has_too_many_values, with_number
from hookonce.shell._limits import LIMITS, STEPS_PER_WORD
from hookonce.shell._reading import shared_programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program

LISTERS = ("find", "fd", "ls", "echo")
# What these change is not among their words: it is in a patch, or what a search finds.
INDIRECT = {"patch": "", "apply_patch": "", "git": "apply am", "find": "-delete"}


class Use:
    """What a command does with a path that starts from `folder`. `access` is one of those in `_file_words`.

    With `is_past_limit`, the path is one of more values than the reader follows.
    """

    def __init__(self, folder: str, access: str = OPENS, is_past_limit: bool = False) -> None:
        self.folder = folder
        self.access = access
        self.is_past_limit = is_past_limit


def mentioned_files(
    script: str, shell: str | None, cwd: str, allowance: Allowance | None = None, *, is_surely_shell: bool = True
) -> Iterator[tuple[str, Use]]:
    """Each path, with its use. To `jq .key` or `make prod.env`, a word may be no file.

    If the `allowance` is used up afterwards, there may be more. Without `is_surely_shell` the text may be in another
    language, where `x => x.key` writes no file.
    """
    allowance = allowance or Allowance()
    allowance.grow(len(script))
    found = shared_programs(script, shell, cwd, known_variables(cwd))
    unread = [program.unknown for program in found if program.unknown and not program.argv]
    if any(reason in LIMITS for reason in unread):
        allowance.give_up()
    for text in dict.fromkeys(script.translate(SEPARATORS).split() if unread else []):
        if is_surely_shell or may_exist(text, cwd):
            yield text, Use(cwd)
    wrappers = {id(program.wrapper) for program in found}
    seen: set[tuple[str, str, str, bool, bool]] = set()
    if any(map(_changes_indirectly, found)):
        from hookonce.paths._effects import changed_paths

        for change in changed_paths(found, _changes_indirectly, allowance):
            yield from ((each, Use(cwd)) for each in _expanded(change, cwd, allowance))
    for program in found:
        is_wrapper = id(program) in wrappers and program.plain_name not in ("source", ".")
        for path, use, is_sure in _paths_of(program, is_wrapper, is_surely_shell, allowance):
            key = (path, use.folder, use.access, use.is_past_limit, is_sure)
            if key not in seen:
                seen.add(key)
                matches = _expanded(path, use.folder, allowance)
                yield from ((each, use) for each in matches if is_sure or may_exist(each, use.folder))


def _changes_indirectly(program: Program) -> bool:
    signs = INDIRECT.get(program.plain_name)
    return signs is not None and (not signs or any(sign in program.argv for sign in signs.split()))


def _paths_of(
    program: Program, is_wrapper: bool, is_surely_shell: bool, allowance: Allowance
) -> Iterator[tuple[str, Use, bool]]:
    """Each path or file pattern, its use, and whether it is surely a file."""
    named = [FileWord(each.word, each.access, is_surely_shell) for each in redirected_files(program)]
    named += words_by_shell(program, is_wrapper)
    if not named:
        return
    folders, has_many_folders = allowance.values_of(program.folder), has_too_many_values(program.folder)
    for each in named:
        is_past_limit = has_many_folders or has_too_many_values(each.word)
        spellings = list(_spellings(each.word, program, allowance))
        for index, folder in enumerate(folders):
            if index and not allowance.covers(len(spellings)):
                break
            for path, is_exact in spellings:
                # What a copy replaces can be told only where its place is known.
                is_placed = is_exact and folder.is_known and not is_pattern(path)
                access = each.access if is_placed or each.access == LOADS else OPENS
                yield path, Use(folder, access, is_past_limit), each.is_sure
        for value in filter(has_numbers, allowance.values_of(each.word)):
            yield with_number(value, "[0-9]*"), Use(folders[0], each.access, is_past_limit=True), False


def _spellings(word: Word, program: Program, allowance: Allowance) -> Iterator[tuple[str, bool]]:
    """The paths that a word may stand for, and whether each is the whole of a known value."""
    if program.shell == "sh":
        values = [(str(value), value.is_known) for value in allowance.values_of(word)]
        values += [(name, False) for name in _listed_names(word, allowance)]
    else:
        from hookonce.paths._words._windows import windows_paths

        values = [(path, word.is_known) for path in windows_paths(word, program, allowance)]
    for value, is_known in values:
        yield value, is_known
        if "://" not in value:  # as in `if=.env`, `@.env;type=text/plain` and `HEAD:.env`
            yield from ((value.rpartition(mark)[2], False) for mark in "=@:<" if mark in value)
            yield from [(value.partition("@")[2].partition(";")[0], False)] if ";" in value else []


def _listed_names(word: Word, allowance: Allowance) -> Iterator[Word]:
    """What `find` or `ls` prints has the names that it was asked for."""
    for source in (source for gap in word.gaps for source in gap.sources):
        if not allowance.covers(len(source.argv)):
            return
        if source.plain_name in LISTERS and not {"!", "-not", "-prune"} & set(source.argv):
            yield from (value for each in source.argv for value in allowance.values_of(each))


def _expanded(path: str, folder: str, allowance: Allowance) -> Iterator[str]:
    if not path or "://" in path.replace("file://", "") or "\n" in path:
        return
    if not is_pattern(path) or "\0" in path + folder:
        yield path
        return
    import glob

    yield path.rstrip("*")
    for match in glob.iglob(os.path.join(glob.escape(folder), path)):
        if not allowance.covers(STEPS_PER_WORD):
            return
        yield match
