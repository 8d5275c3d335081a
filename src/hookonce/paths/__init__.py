"""What a call touches: the files that it reads, writes or deletes, and whether they match or lie outside the project.

from hookonce import block, paths, run

def handle(event):
    if paths.matching(event, ["*.lock", "/vendor/"], "write") or paths.outside(event, "write"):
        return block("Leave that file alone.")

run(handle, on_error="block")
"""

from __future__ import annotations

import os
import sys

from hookonce._core.paths import LETTERS, has_drive, is_windows_path, plain_path, resolve_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal, overload

    from hookonce import FileAccess, HookEvent
    from hookonce.paths._effects._model import Extent
    from hookonce.paths._reach import Reach
    from hookonce.shell import Program

    Access = Literal["read", "write", "delete"]
    Lines = str | Iterable[str]
    Files = list[FileAccess] | list["TouchedFile"]

__all__ = [
    "Patterns",
    "TouchedFile",
    "is_inside",
    "matching",
    "outside",
    "project_root",
    "resolve",
    "shell_files",
    "touched",
]

ACCESSES = {None: ("read", "write", "delete"), "read": ("read",), "write": ("write", "delete"), "delete": ("delete",)}


class TouchedFile:
    """A file that a call reads, writes or deletes. A move deletes its source and writes its target.

    path        absolute, if its start is known. A wildcard, or a piece that only a run would tell, stays as written
    access      "read", "write" or "delete"
    is_tree     whether the same goes for what is in it, if it is a folder
    is_certain  False where only a run would tell the path, or whether the file is touched
    new_text    the text that is written, as far as it is known, or None
    program     the command that touches it, or None for a tool's own file
    """

    _extent: Extent | None = None

    def __init__(
        self,
        path: str,
        access: str,
        is_tree: bool = False,
        is_certain: bool = True,
        new_text: str | None = None,
        program: Program | None = None,
    ) -> None:
        self.path = path
        self.access = access
        self.is_tree = is_tree
        self.is_certain = is_certain
        self.new_text = new_text
        self.program = program

    def __repr__(self) -> str:
        marks = ", is_tree=True" * self.is_tree + ", is_certain=False" * (not self.is_certain)
        return f"TouchedFile({self.path!r}, {self.access!r}{marks})"


def touched(event: HookEvent, access: Access | None = None) -> list[TouchedFile]:
    """The files of this call: by a tool, a patch, a shell command or an MCP tool. "write" includes deleting."""
    from hookonce.paths._touched import Touches, any_files

    wanted, touches = _accesses(access), Touches(event)
    files = touches.files + ([] if touches.is_complete else any_files(touches.cwd))
    return [file for file in files if file.access in wanted]


def shell_files(script: str, shell: str | None = None, cwd: str | None = None) -> list[TouchedFile]:
    """The files of a command line. Nothing is run. `shell` is `event.shell`, and `cwd` is where the line starts."""
    from hookonce.paths._touched import any_files, script_files

    folder = _by_text(cwd or ".", None)
    files, is_complete = script_files([(script, shell, folder)], is_surely_shell=True)
    return files + ([] if is_complete else any_files(folder))


def project_root(event: HookEvent) -> str:
    """The project as the agent names it, or its place in the git worktree to which the session has moved.

    If the agent names none, the git checkout around the session's folder, or that folder.
    """
    # `event.cwd` may be a folder that the model chose for this one call.
    sent = event.raw.get("cwd")
    session_folder = sent if isinstance(sent, str) and sent else event.cwd or "."
    if event.project_dir and session_folder == event.project_dir:
        return event.project_dir
    from hookonce.paths._checkouts import checkout_around, in_worktree

    start = _by_text(session_folder, event.project_dir or None)
    if not event.project_dir:
        return checkout_around(start) or start
    is_on_disk = _is_on_disk(event.project_dir) and _is_on_disk(start)
    return (in_worktree(event.project_dir, start) if is_on_disk else None) or event.project_dir


def other_roots(root: str) -> list[str]:
    """The same project in the other checkouts of its repository: the main one, and each worktree."""
    from hookonce.paths._checkouts import in_other_checkouts

    return in_other_checkouts(root) if _is_on_disk(_by_text(root, None)) else []


def main_root(root: str) -> str | None:
    """The same project in the main checkout, if it is in a worktree."""
    from hookonce.paths._checkouts import in_main_checkout

    return in_main_checkout(root) if _is_on_disk(_by_text(root, None)) else None


def resolve(path: str, cwd: str | None = None, *, follow: bool = True) -> str:
    """The absolute path that the system would reach, through `..`, `~`, symlinks and Windows forms.

    It need not exist. Without `follow`, a symlink at the very end stays itself, as it does for `rm`.
    """
    by_text = _by_text(path, cwd)
    if is_foreign(by_text) or "\0" in path + by_text:
        return by_text
    # Windows drops `..` by text. Elsewhere it leads up from a symlink's target.
    whole = by_text if os.name == "nt" else os.path.join(_by_text(cwd or ".", None), _expanded(path, cwd))
    folder, name = os.path.split(whole)
    try:
        if follow or name in ("", ".", ".."):
            return plain_path(os.path.realpath(whole))
        return plain_path(os.path.join(os.path.realpath(folder), name))
    except (OSError, ValueError):  # no file can have this name
        return by_text


def is_inside(path: str, folder: str, cwd: str | None = None, *, follow: bool = True) -> bool:
    """Whether `path` is `folder` or lies under it, once both are resolved. By default `cwd` is `folder`."""
    return _holds(resolve(folder), resolve(path, cwd or folder, follow=follow))


if TYPE_CHECKING:

    @overload
    def outside(
        event: HookEvent, access: Access | None = None, *, commands: Literal[False] = False
    ) -> list[FileAccess]: ...
    @overload
    def outside(event: HookEvent, access: Access | None = None, *, commands: Literal[True]) -> list[TouchedFile]: ...
    @overload
    def outside(event: HookEvent, access: Access | None = None, *, commands: bool) -> Files: ...


def outside(event: HookEvent, access: Access | None = None, *, commands: bool = False) -> Files:
    """The files of this call that lie outside the project. "write" includes deleting.

    With `commands`, they are taken from `touched`, and so include those of shell commands and MCP tools.
    """
    root = project_root(event)
    if commands:
        from hookonce.paths._reach import leaves

        return [file for file in touched(event, access) if leaves(file, root)]
    return [
        file
        for file, spellings in _files(event, access)
        if not all(is_inside(path, root, event.cwd, follow=file.access != "delete") for path in spellings)
    ]


if TYPE_CHECKING:

    @overload
    def matching(
        event: HookEvent, patterns: Lines, access: Access | None = None, *, commands: Literal[False] = False
    ) -> list[FileAccess]: ...
    @overload
    def matching(
        event: HookEvent, patterns: Lines, access: Access | None = None, *, commands: Literal[True]
    ) -> list[TouchedFile]: ...
    @overload
    def matching(event: HookEvent, patterns: Lines, access: Access | None = None, *, commands: bool) -> Files: ...


def matching(event: HookEvent, patterns: Lines, access: Access | None = None, *, commands: bool = False) -> Files:
    """The files of this call that the patterns match, as if they were in the project's .gitignore.

    With `commands`, they are those of `touched` that the patterns reach, or may reach.
    """
    wanted = Patterns(patterns, project_root(event))
    if commands:
        return [file for file in touched(event, access) if wanted.reaches(file) is not False]
    return [file for file, spellings in _files(event, access) if any(wanted.matches(p, event.cwd) for p in spellings)]


class Patterns:
    """Lines of a .gitignore in `root`. Also, `~/x` starts at home, and `//x` at the top of the file system.

    A pattern with no `/` before its end, or that starts with `**/`, matches outside `root` too. One that
    starts at `root` does so in each git worktree of the project, and in its main checkout.
    One that ends in `/.` is the folder itself, without what is in it.
    Raises ValueError for a malformed pattern, where git would match nothing.
    """

    def __init__(self, patterns: str | Iterable[str], root: str) -> None:
        text = patterns if isinstance(patterns, str) else "\n".join(patterns)
        lines = [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
        self._rules = [_Rule(line) for line in lines if line.strip(" ") and not line.startswith("#")]
        self._root = root
        self._other_roots = other_roots(root) if any(rule.start == "project" for rule in self._rules) else []
        self._reach: Reach | None = None

    def matches(self, path: str, cwd: str | None = None) -> bool:
        """Whether the path matches as it is written, or where its symlinks lead. By default `cwd` is the root."""
        home = _home(self._root)
        written = (_by_text(path, cwd or self._root), _by_text(self._root, None), home)
        real = (resolve(path, cwd or self._root), resolve(self._root), resolve(home))
        is_folder = path.endswith(("/", "\\")) or os.path.isdir(real[0])
        for spelling, own_root, its_home in {written, real}:
            if any(self._matches(spelling, root, its_home, is_folder) for root in self._roots(spelling, own_root)):
                return True
        return False

    def reaches(self, file: TouchedFile) -> bool | None:
        """Whether what is done to this file is done to one that matches. None if only a run would tell.

        Deleting, moving or overwriting a folder reaches what is in it. A wildcard is judged by the disk too.
        """
        from hookonce.paths._reach import Reach

        self._reach = self._reach or Reach(self)
        return self._reach.of(file)

    def _roots(self, path: str, own: str) -> list[str]:
        """That of the checkout in which the path lies. A worktree inside the root is under both."""
        other = max([root for root in self._other_roots if _holds(root, path)], key=len, default=None)
        if other is None or (_holds(own, path) and _holds(other, own)):
            return [own]
        return [own, other] if _holds(own, path) else [other]

    def _matches(self, path: str, root: str, home: str, is_folder: bool) -> bool:
        names = _names(path)
        starts = {"project": _names(root), "home": _names(home), "top": names[:1]}
        starts["anywhere"] = starts["project"] if names[: len(starts["project"])] == starts["project"] else names[:1]
        ignore_case = is_windows_path(path) or sys.platform == "darwin"
        verdicts = {}
        for rule in self._rules:
            start = starts[rule.start]
            if names[: len(start)] == start:
                for depth in rule.matched_depths(names[len(start) :], is_folder, ignore_case):
                    verdicts[len(start) + depth] = not rule.is_negated
        # As in git, the last rule decides, and nothing comes back from under a matched folder.
        return any(verdicts.values())


class _Rule:
    def __init__(self, line: str) -> None:
        from hookonce.paths._wildcards import steps_by_name

        text = line.rstrip(" ")
        if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
            text += " "
        self.is_negated = text.startswith("!")
        self.wants_folder = text.endswith("/")
        self.is_only_itself = text.endswith("/.")
        text = text.removeprefix("!").removesuffix("/")
        if text.startswith(("~/", "//")):
            self.start, text = "home" if text[0] == "~" else "top", text[2:]
        elif "/" in text and not text.startswith("**/"):
            self.start, text = "project", text.removeprefix("/")
        else:
            self.start, text = "anywhere", text if "/" in text else "**/" + text
        # None is `**`. At the end it needs a name: `a/**` is what lies in `a`.
        self.parts = [None if len(steps) > 1 and not any(steps) else steps for steps in steps_by_name(text)]
        if self.is_only_itself:
            self.parts.pop()
        if self.parts[-1:] == [None]:
            self.parts.append([None])

    def matched_depths(self, names: list[str], is_folder: bool, ignore_case: bool) -> list[int]:
        """After how many names the whole rule has matched. All ways through `**` advance together."""
        from hookonce.paths._wildcards import name_fits

        depths = [] if self.parts else [0]
        reached = {0}
        for depth, name in enumerate(names, 1):
            following = set()
            for index, steps in enumerate(self.parts):
                if index in reached and steps is None:
                    reached.add(index + 1)
                    following.add(index)
                elif index in reached and steps is not None and name_fits(steps, name, ignore_case):
                    following.add(index + 1)
            reached = following
            if len(self.parts) in reached and (is_folder or depth < len(names) or not self.wants_folder):
                depths.append(depth)
        return [depth for depth in depths if depth == len(names)] if self.is_only_itself else depths


def _files(event: HookEvent, access: str | None) -> list[tuple[FileAccess, list[str]]]:
    """Each file with its spellings: the event's path has lost any `..`, which after a symlink leads elsewhere."""
    wanted = _accesses(access)
    arguments = [(event.input or {}).get(key) for key in ("file_path", "path", "destination")]
    sent = {_by_text(path, event.cwd): [path] for path in arguments if isinstance(path, str) and ".." in path}
    return [(file, [file.path, *sent.get(file.path, [])]) for file in event.files if file.access in wanted]


def _accesses(access: str | None) -> tuple[str, ...]:
    if access not in ACCESSES:
        raise ValueError(f'access must be "read", "write" or "delete", not {access!r}')
    return ACCESSES[access]


def is_foreign(path: str) -> bool:
    """Whether this absolute path is of another system than the hook's, so that the disk tells nothing about it."""
    return is_windows_path(path) != (os.name == "nt")


def has_ending(path: str) -> bool:
    """Where the disk does not tell, `a.txt` is taken for a file."""
    return "." in _names(path)[-1][1:]


def _is_on_disk(path: str) -> bool:
    return not is_foreign(path) and "\0" not in path


def known_variables(cwd: str) -> dict[str, str]:
    """The variables that name the system's folders, for a shell in this folder."""
    if is_windows_path(cwd):
        from hookonce.paths._windows import windows_variables

        return windows_variables(cwd)
    return {"HOME": _home(cwd), "TMPDIR": os.environ.get("TMPDIR") or "/tmp"}


def _home(cwd: str | None) -> str:
    if cwd and is_windows_path(cwd) and os.name != "nt":
        from hookonce.paths._windows import windows_home

        return windows_home(cwd)
    is_posix_on_windows = os.name == "nt" and (cwd or "").startswith("/") and os.environ.get("HOME", "").startswith("/")
    return os.environ["HOME"] if is_posix_on_windows else os.path.expanduser("~")


def _expanded(path: str, cwd: str | None) -> str:
    if path[:2] in ("~", "~/") or (path[:2] == "~\\" and is_windows_path(cwd or "")):
        return _home(cwd) + path[1:]
    try:
        return os.path.expanduser(plain_path(path))
    except ValueError:  # no user can have this name
        return path


def _by_text(path: str, cwd: str | None) -> str:
    path = _expanded(path, cwd)
    base = os.getcwd() if cwd is None and not path.startswith("/") else cwd and _by_text(cwd, None)
    if base and is_windows_path(base):
        path = _with_drive(path)
        # Of another drive's current folder nothing is known, and at first it is the top.
        if has_drive(path) and path[:2].lower() != base[:2].lower():
            path = f"{path[:2]}/{path[2:]}"
    absolute = resolve_path(path, base, None)
    if not is_windows_path(absolute):
        return absolute
    # Windows opens `.env` for `.env.`, `.env ` and `.env::$DATA`.
    drive, *names = absolute.split("\\")
    return "\\".join([drive, *(name.partition(":")[0].rstrip(". ") or name for name in names)])


def _with_drive(path: str) -> str:
    """A drive as Git Bash, Cygwin, WSL and the device namespace spell it."""
    if path.startswith(("\\\\.\\", "//./", "//?/")) and path[5:6] == ":":
        return path[4:]
    for prefix in ("/cygdrive/", "/mnt/", "/"):
        drive, _, rest = path.removeprefix(prefix).partition("/")
        if path.startswith(prefix) and len(drive) == 1 and drive in LETTERS:
            return f"{drive}:/{rest}"
    return "\\\\" + path[2:] if path.startswith("//") else path


def _holds(folder: str, path: str) -> bool:
    top = _names(folder)
    return _names(path)[: len(top)] == top


def _names(path: str) -> list[str]:
    """The first is the drive, or empty."""
    return path.lower().rstrip("\\").split("\\") if is_windows_path(path) else path.rstrip("/").split("/")
