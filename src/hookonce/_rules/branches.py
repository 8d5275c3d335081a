"""The condition `branch`: that of the checkout in which a command runs or a file lies."""

from __future__ import annotations

import os

from hookonce import paths
from hookonce._rules.words import is_chosen
from hookonce.paths._checkouts import checkout_around, head_of
from hookonce.shell import Gap, Options, Word
from hookonce.shell._wrappers import GIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._rules.runs import Run
    from hookonce.shell import Program

ON_A_BRANCH = "ref: refs/heads/"
IN_A_REFTABLE = ON_A_BRANCH + ".invalid"
NEW_BRANCH = "-b -B -c -C --create --force-create --orphan"


class Branches:
    """`git switch -c fix && git commit` commits on `fix`, so a call's own switches count."""

    def __init__(self, runs: list[Run], cwd: str, given: str | None) -> None:
        self._cwd = cwd
        self._given = given
        self._on_disk: dict[str, Word] = {}
        self._switched: dict[Run, Word | None] = {}
        self._last: dict[str, Word] = {}
        for run in runs:
            top = self._top(_folder_of(run.program)) if self._last or "git" in run.names else ""
            self._switched[run] = self._last.get(top)
            if "git" in run.names and (target := _switched_to(run.program)) is not None:
                self._last[top] = target

    def fit(self, patterns: list[str], place: Run | str) -> bool | None:
        top = self._top(place if isinstance(place, str) else _folder_of(place.program))
        branch = self._last.get(top) if isinstance(place, str) else self._switched[place]
        if branch is None:
            if top not in self._on_disk:
                self._on_disk[top] = Word(self._given or (_branch_of(top) if top else ""))
            branch = self._on_disk[top]
        if any(value.is_known and value and is_chosen(value, patterns) for value in branch.values()):
            return True
        return False if all(value.is_known for value in branch.values()) else None

    def _top(self, path: str) -> str:
        real = paths.resolve(path, self._cwd)
        return "" if self._given or paths.is_foreign(real) or "\0" in real else checkout_around(real) or ""


def _branch_of(top: str) -> str:
    """Empty if it is on none."""
    head = head_of(top)
    if head == IN_A_REFTABLE:
        from hookonce._process.child import run_child
        from hookonce._process.lookup import which

        head = (
            "ref: " + run_child([which("git") or "git", "symbolic-ref", "HEAD"], b"", os.environ, None, cwd=top).stdout
        )
    return head.strip().removeprefix(ON_A_BRANCH) if head.startswith(ON_A_BRANCH) else ""


def _folder_of(program: Program) -> str:
    folder = program.folder if program.folder.is_known else "."
    other = Options(program.argv[1:], GIT_VALUED, in_front=True).value("-C") if program.plain_name == "git" else None
    return os.path.join(folder, other) if other and other.is_known else folder


def _switched_to(git: Program) -> Word | None:
    """Empty for no branch at all."""
    verb, *rest = Options(git.argv[1:], GIT_VALUED, in_front=True).operands or [Word()]
    if verb not in ("checkout", "switch") or "--" in rest:
        return None
    options = Options(rest, NEW_BRANCH + " --conflict")
    if (new := options.value(NEW_BRANCH)) is not None:
        # A name that is being made cannot be that of a branch which a rule knows.
        return Word(str(new))
    if options.has("-d --detach"):
        return Word()
    if len(options.operands) != 1 or options.has("-p --patch --ours --theirs"):
        return None
    (name,) = options.operands
    if name == "-":
        return Word(Gap(name))
    return None if verb == "checkout" and os.path.lexists(paths.resolve(name, _folder_of(git))) else name
