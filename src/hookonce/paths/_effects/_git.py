"""The files that git changes in the work tree, where a command names them or has a patch."""

from __future__ import annotations

from hookonce.paths._effects._basics import copies
from hookonce.paths._effects._model import DELETE, WRITE, Effect, Search, under
from hookonce.shell import Options, Word
from hookonce.shell._launch import values_given
from hookonce.shell._wrappers import GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.paths._effects._place import Place
    from hookonce.shell import Program

VALUED = {
    "checkout": "-b -B --orphan --conflict",
    "restore": "-s --source",
    "stash": "-m --message",
    "clean": "-e --exclude",
}


def git_effects(program: Program, place: Place) -> list[Effect] | None:
    own = Options(program.argv[1:], GIT_VALUED, in_front=True)
    if not own.operands:
        return None
    command, *arguments = own.operands
    folder = None
    for each in values_given(program.argv[1 : -len(own.operands)], "-C", GIT_VALUED):
        folder = under(folder, each)
    options = Options(arguments, VALUED.get(command, ""))
    if command in ("apply", "am"):
        from hookonce.paths._effects._patches import applied_by_git

        return applied_by_git(program, arguments, folder, place)
    if command in ("rm", "mv", "clean") and options.has("-n --dry-run --cached"):
        return []
    if command == "mv":
        *sources, target = [under(folder, word) for word in options.operands] or [Word()]
        return copies(sources, target, place, DELETE, is_tree=True)
    named = _named_paths(command, arguments, options, folder, place)
    if named is None:
        return None
    access = DELETE if command in ("rm", "clean") else WRITE
    # But for `rm`, git touches only those files in a folder that differ.
    return [effect for word in named for effect in _pathspec(word, access, command != "rm", folder, place)]


def _named_paths(
    command: str, arguments: list[Word], options: Options, folder: Word | None, place: Place
) -> list[Word] | None:
    after_dashes = arguments[arguments.index(Word("--")) + 1 :] if "--" in arguments else None
    if command in ("rm", "clean"):
        return options.operands
    if command == "restore":
        return [] if options.has("-S --staged") and not options.has("-W --worktree") else options.operands
    if command == "stash":
        action = arguments[0] if arguments and not arguments[0].startswith("-") else ""
        return options.operands[bool(action) :] if action in ("", "push") else None
    if command != "checkout":
        return None
    if after_dashes is not None or options.has("-b -B --orphan --detach -t --track"):
        return after_dashes or []
    # The first operand is a branch, unless there is such a file.
    first = [word for word in options.operands[:1] if word.startswith(":") or place.has(under(folder, word))]
    return first + options.operands[1:]


def _pathspec(word: Word, access: str, is_partial: bool, folder: Word | None, place: Place) -> Iterator[Effect]:
    if word.startswith((":!", ":^", ":(exclude")):
        return
    if word.startswith(":") or "*" in word:
        from hookonce.paths._effects._listings import checkout_top, deep_pathspec

        if word.startswith((":/", ":(top)")):
            folder = Word(checkout_top(place.path_of(folder or Word(".")) or "."))
        word = word.removeprefix(word[: word.find(")") + 1] if word.startswith(":(") else ":/") or Word(".")
        # Whether the shell or git applied the wildcard is not known.
        if deep_pathspec(word) != word:
            yield Effect(under(folder, deep_pathspec(word)), access, search=Search(is_exact=False))
    yield Effect(under(folder, word), access, True, is_partial=is_partial)
