"""The rules about git: force pushes, and discarding uncommitted work."""

from __future__ import annotations

import os

from hookonce.hooks._guard._findings import Finding, PastLimit
from hookonce.hooks._guard._places import PROJECT, THROWAWAY
from hookonce.paths import is_foreign
from hookonce.shell import Options, Word
from hookonce.shell._choices import has_numbers, with_number
from hookonce.shell._wrappers import GIT_COMMANDS, GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hookonce.hooks._guard._places import Places
    from hookonce.shell import Program

DISCARDERS_VALUED = {
    "checkout": "-b -B --orphan --conflict -U --unified --inter-hunk-context",
    "clean": "-e --exclude",
    "restore": "-s --source --conflict",
    "switch": "-c -C --conflict",
}
SHARED_BRANCHES = ("main", "master")


def git_findings(program: Program, places: Places, protected: Sequence[str]) -> Iterator[Finding]:
    name, words = program.plain_name, program.argv[1:]
    if name.startswith("git-"):  # as in git's own folder of programs
        name, words = "git", [Word(name.removeprefix("git-")), *words]
    own = Options(words, GIT_VALUED, in_front=True)
    if name not in ("git", "hub") or not own.operands or "--help" in words or own.operands[1:2] == ["-h"]:
        return
    command, *arguments = own.operands
    tree = own.value("--work-tree -C") or Word(".")
    if command == "push":
        deed = _forced_push(arguments, [*SHARED_BRANCHES, *protected], _folder_of(tree, program, places))
        if deed:
            yield Finding("push", program, deed)
        elif named := _with_numbers_of(protected, arguments):
            deed = _forced_push(arguments + named, list(protected), places.root)
            yield from [PastLimit("push", program, deed)] if deed else []
    elif command == "rm":
        options = Options(arguments)
        kinds = [place.kind for word in options.operands for place in places.of(word, program.folder)]
        if PROJECT in kinds and options.has("-f --force") and not options.has("--cached -n --dry-run"):
            yield Finding("discard", program, "discards uncommitted work")
    elif command == "worktree" and arguments[:1] == ["remove"]:
        options = Options(arguments[1:])
        if options.has("-f --force") and not all(_is_throwaway(word, program, places) for word in options.operands):
            yield Finding("discard", program, "discards that work tree's uncommitted work")
    elif _discards(command, arguments):
        if not _is_throwaway(tree, program, places):
            yield Finding("discard", program, "discards uncommitted work")
    elif command == "checkout" and not _is_throwaway(tree, program, places):
        for word in _checkout_options(arguments).operands[:1]:
            if _may_be_file(word, _folder_of(tree, program, places)) and not _keeps_changes(arguments):
                yield Finding("discard", program, f"discards the changes to {word}, if that is no branch", False)


def may_be_git_alias(program: Program) -> bool:
    operands = Options(program.argv[1:], GIT_VALUED, in_front=True).operands if program.plain_name == "git" else []
    return bool(operands) and operands[0] not in GIT_COMMANDS


def _folder_of(tree: Word, program: Program, places: Places) -> str:
    return next((place.path for place in places.of(tree, program.folder)), places.root)


def _is_throwaway(tree: Word, program: Program, places: Places) -> bool:
    return {place.kind for place in places.of(tree, program.folder)} == {THROWAWAY}


def _forced_push(arguments: list[Word], protected: list[str], folder: str) -> str | None:
    options = Options(arguments, "-o --push-option --repo --receive-pack --exec")
    if options.has("-n --dry-run"):
        return None
    refspecs = options.operands[1:]
    if options.has("-f --force --mirror") or any(each.startswith("+") for each in options.operands):
        return "overwrites the remote's history"
    has_lease = options.has("--force-with-lease")
    if has_lease and options.has("--all --branches"):
        return "overwrites the history of every branch"
    for refspec in refspecs or [Word("HEAD")]:
        deletes_it = options.has("-d --delete") or refspec.startswith(":")
        if deletes_it or has_lease:
            name = refspec.rpartition(":")[2]
            branch = (_head_of(folder) if name in ("HEAD", "@") else name).removeprefix("refs/heads/")
            if branch in protected:
                return f"{'deletes' if deletes_it else 'overwrites'} the shared branch {branch}"
    return None


def _with_numbers_of(branches: Sequence[str], arguments: list[Word]) -> list[Word]:
    """`v{1..1000}` may be the branch `v2`."""
    ranged = filter(has_numbers, arguments)
    numbers = "".join([letter if letter.isdigit() else " " for letter in " ".join(branches)]).split()
    return [with_number(word, number) for word in ranged for number in numbers]


def _head_of(folder: str) -> str:
    """The branch that is checked out, or "" if that cannot be read."""
    from hookonce.paths._checkouts import head_of

    return "" if is_foreign(folder) else head_of(folder).removeprefix("ref: ")


def _discards(command: str, arguments: list[Word]) -> bool:
    options = Options(arguments, DISCARDERS_VALUED.get(command, ""))
    if command == "reset":
        return options.has("--hard")
    if command == "clean":
        return not options.has("-n --dry-run -i --interactive -h")
    if command == "restore":
        only_unstages = options.has("-S --staged") and not options.has("-W --worktree")
        return not (only_unstages or options.has("-p --patch --ours --theirs -h"))
    if command == "checkout":
        has_paths = "--" in arguments[:-1] or len(options.operands) > 1 or any(map(_is_pathspec, options.operands))
        return options.has("-f --force --pathspec-from-file") or (has_paths and not _keeps_changes(arguments))
    if command == "stash":
        return arguments[:1] in (["drop"], ["clear"]) and not options.has("-h")
    if command == "submodule":
        return options.operands[:1] in (["deinit"], ["update"]) and options.has("-f --force")
    if command == "read-tree":
        return options.has("--reset") and options.has("-u")
    return command in ("switch", "checkout-index") and options.has("-f --force --discard-changes")


def _checkout_options(arguments: list[Word]) -> Options:
    return Options(arguments, DISCARDERS_VALUED["checkout"])


def _keeps_changes(arguments: list[Word]) -> bool:
    """A new branch, a choice of hunks, or one side of a conflict."""
    return _checkout_options(arguments).has("-b -B --orphan -t --track --detach -p --patch --ours --theirs")


def _is_pathspec(word: Word) -> bool:
    """No branch can have this name."""
    return word.startswith((".", "/", ":")) or word.endswith("/") or "\\" in word or ("*" in word and word.is_known)


def _may_be_file(word: Word, folder: str) -> bool:
    if any(source.argv[1:2] in (["diff"], ["ls-files"]) for gap in word.gaps for source in gap.sources):
        return True
    if os.path.lexists(os.path.join(folder, word)):
        return True
    # Without a checkout to look at, as on another host, the name has to tell.
    _, dot, extension = word.rpartition(".")
    return bool(dot) and extension.isalpha() and extension != "x" and not _head_of(folder)
