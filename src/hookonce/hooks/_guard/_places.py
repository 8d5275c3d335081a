"""Where a word of a command points: into the project, at all of it, at a throwaway folder, or outside."""

from __future__ import annotations

import os

from hookonce._core.paths import is_windows_path
from hookonce.hooks._guard._listings import FINDERS, is_git, listed_paths, unfiltered
from hookonce.hooks._guard._patterns import SOME_NAME, is_everything
from hookonce.paths import known_variables, main_root, project_root, resolve
from hookonce.shell import Gap, Word
from hookonce.shell._choices import has_too_many_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce import HookEvent
    from hookonce.shell import Program
    from hookonce.shell._choices import Allowance

INSIDE, PROJECT, HISTORY, THROWAWAY, OUTSIDE, UNKNOWN = "inside", "project", "history", "throwaway", "outside", "?"
TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")
NAMING_VARIABLES = ("$$", "$RANDOM", "$USER", "$PID", "%RANDOM%")
NAMING_PROGRAMS = (
    *("date", "uuidgen", "whoami", "id"),
    *("get-date", "get-random", "new-guid", "[guid]::newguid", "[path]::getrandomfilename"),
)
# In `.git`, the folders that hold history, each with its parts that do not.
HISTORY_FOLDERS = {"objects": ("info",), "refs": ("remotes", "original", "bisect"), "reftable": (), "logs": ()}
HISTORY_NAMES = (*HISTORY_FOLDERS, "head", "packed-refs", "config", "modules", "worktrees")
MOST_LOOKUPS = 20_000
DEEPEST_LOOKUP = 8


class Place:
    """`is_certain` is false if the path has `*` where the word has a gap."""

    def __init__(self, kind: str, path: str, is_certain: bool) -> None:
        self.kind = kind
        self.path = path
        self.is_certain = is_certain


class Places:
    def __init__(self, event: HookEvent, allowed: Sequence[str], allowance: Allowance) -> None:
        self._allowance = allowance
        self._project = project_root(event)
        self.root = _resolved(self._project, None)
        self.is_on_windows = is_windows_path(self._project)
        self.variables = known_variables(self._project)
        self._allowed = [_resolved(folder, self._project) for folder in allowed]
        self._temporary: list[str] = []
        self._named_project = event.project_dir or self._project
        self._checkouts: list[str] = []
        self._lookups = 0

    def _is_exhausted(self) -> bool:
        """From then on, every place is unknown."""
        return self._lookups > MOST_LOOKUPS

    def of(self, word: Word, folder: Word, follow: bool = True) -> list[Place]:
        """Each place that the word may name, for a program that runs in `folder`. `follow` is as for `resolve`."""
        places = []
        for path, is_certain in self._paths(word, folder, 0):
            real = None if path is None else _resolved(path, self._project, follow)
            places.append(Place(UNKNOWN, word, False) if real is None else Place(self._kind(real), real, is_certain))
        return places

    def values_of(self, word: Word) -> list[Word]:
        return self._allowance.values_of(word)

    def _paths(self, word: Word, folder: Word | None, depth: int) -> list[tuple[str | None, bool]]:
        paths: list[tuple[str | None, bool]] = []
        is_past_limit = has_too_many_values(word)
        for value in filter(None, self.values_of(word)):
            first = value.parts[0]
            parts = value.parts[isinstance(first, Gap) :]
            rest = "".join([part if isinstance(part, str) else _stand_in(part) for part in parts])
            is_certain = not is_past_limit and all(isinstance(part, str) or _stand_in(part) != "*" for part in parts)
            rest = rest if self.is_on_windows else rest.replace("\\", "/")  # as PowerShell takes it everywhere
            self._lookups += 1 + len(rest) // 64
            if depth > DEEPEST_LOOKUP or self._is_exhausted():
                self._allowance.give_up()
                return [(None, False)]
            if isinstance(first, Gap):
                starts = self._printed(first, folder, depth + 1)
            elif folder is None or rest.startswith(("/", "\\")) or rest[1:2] == ":":
                starts = [("", True)]
            else:
                starts, rest = self._paths(folder, None, depth + 1), "/" + rest
            self._lookups += len(starts) * (1 + len(rest) // 64)
            paths += [(None if start is None else start + rest, is_certain and is_sure) for start, is_sure in starts]
        return paths

    def _printed(self, gap: Gap, folder: Word | None, depth: int) -> list[tuple[str | None, bool]]:
        """What a gap at the start of a path holds."""
        if not gap.sources:
            return [(None, False)]
        paths: list[tuple[str | None, bool]] = []
        for source in gap.sources:
            lister, is_picked = unfiltered(source)
            self._lookups += 1 + len(lister.argv) // 8
            if self._is_exhausted():
                self._allowance.give_up()
                return [(None, False)]
            if lister.plain_name == "mktemp":
                paths.append((f"{TEMPORARY_FOLDERS[0]}/{SOME_NAME}", True))
            elif is_git(lister, "rev-parse", "--show-toplevel"):
                for path, is_certain in self._paths(lister.folder, None, depth):
                    is_ours = path is not None and _is_under(_resolved(path, self._project), self.root)
                    paths.append((self.root, is_certain) if is_ours else (None, False))
            else:
                listed = listed_paths(lister, is_picked)
                # A relative path is printed as it is, so it counts from where it is used.
                base = folder if folder and lister.plain_name in (*FINDERS, "ls") and folder.is_known else lister.folder
                paths += (
                    [each for word in listed for each in self._paths(word, base, depth)] if listed else [(None, False)]
                )
        return paths

    def _kind(self, path: str) -> str:
        names = path.split("/")
        while len(names) > 1 and is_everything(names[-1]):
            names.pop()
        whole = "/".join(names) or "/"
        if whole == self.root:
            return PROJECT
        if _is_under(whole, self.root):
            first, _, rest = whole[len(self.root) :].lstrip("/").partition("/")
            return HISTORY if _may_match(first, ".git") and first[0] == "." and _holds_history(rest) else INSIDE
        if any(_is_under(whole, each) or _is_under(each, whole) for each in self._kept_checkouts()):
            return OUTSIDE
        if any(_is_under(whole, folder) for folder in self._allowed):
            return THROWAWAY
        return THROWAWAY if self._is_temporary(whole) else OUTSIDE

    def _kept_checkouts(self) -> list[str]:
        """A session in a worktree must not take the checkout that it came from for a throwaway folder."""
        if not self._checkouts:
            main = main_root(self._project) or self._project
            self._checkouts = [_resolved(each, None) for each in (self._project, self._named_project, main)]
        return self._checkouts

    def _is_temporary(self, path: str) -> bool:
        """Not the whole temporary folder, nor a folder in it that holds the project or the home."""
        if not self._temporary:
            own = [self.variables.get(name) or os.environ.get(name) for name in ("TMPDIR", "TEMP")]
            self._temporary = [_resolved(folder, self._project) for folder in (*TEMPORARY_FOLDERS, *own) if folder]
        kept = (self.root, _resolved("~", self._project), *self._kept_checkouts())
        for folder in self._temporary:
            if path != folder and _is_under(path, folder) and folder not in ("/", kept[1]):
                top, *tops = (each[len(folder) + 1 :].split("/")[0] for each in (path, *kept))
                if not any(_is_under(each, folder) and _may_match(top, name) for each, name in zip(kept, tops)):
                    return True
        return False


def _resolved(path: str, cwd: str | None, follow: bool = True) -> str:
    """In one spelling, so that paths compare as text."""
    real = resolve(path, cwd, follow=follow)
    return real if real.startswith("/") else real.replace("\\", "/").lower().rstrip("/")


def _is_under(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def _may_match(pattern: str, name: str) -> bool:
    literal = pattern.replace("?", "*").replace("[", "*").replace("]", "*").split("*")
    return name.startswith(literal[0]) and name.endswith(literal[-1]) if len(literal) > 1 else pattern == name


def _holds_history(path: str) -> bool:
    """For a path inside `.git`. Locks, leftovers and what a fetch brings back do not."""
    first, *others = path.lower().split("/")
    last = (others or [first])[-1]
    if last == SOME_NAME or last.endswith((".lock", ".keep", ".tmp")) or last.startswith(("tmp_", ".tmp", "incoming-")):
        return False
    if not others:
        return not first or any(_may_match(first, name) for name in HISTORY_NAMES)
    return any(_may_match(first, name) and others[0] not in spared for name, spared in HISTORY_FOLDERS.items())


def _stand_in(gap: Gap) -> str:
    """A gap further on in a path may be any name, or empty. A number or a date is some name."""
    sources: Sequence[Program] = gap.sources
    is_name = gap.text.upper() in NAMING_VARIABLES or gap.text.startswith("$((")
    return SOME_NAME if is_name or (sources and _gives_a_name(sources[0])) else "*"


def _gives_a_name(program: Program) -> bool:
    formatted = program.stdin.gaps if program.plain_name == ".tostring" and program.stdin else []
    sources = [source for gap in formatted for source in gap.sources]
    return (sources or [program])[0].plain_name in NAMING_PROGRAMS
