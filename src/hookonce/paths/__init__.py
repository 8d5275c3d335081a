"""What a call touches: the files that it reads, writes or deletes, and whether they match or lie outside the project.

from hookonce import block, paths, run

def handle(event):
    if paths.matching(event, ["*.lock", "/vendor/"], "write") or paths.outside(event, "write"):
        return block("Leave that file alone.")

run(handle, on_error="block")
"""

from __future__ import annotations

from hookonce.paths._file import TouchedFile, accesses_of, files_as_sent
from hookonce.paths._gitignore import Gitignore
from hookonce.paths._roots import main_root as main_root
from hookonce.paths._roots import other_roots as other_roots
from hookonce.paths._roots import project_root
from hookonce.paths._spelling import (
    absolute_by_text,
    is_inside,
    resolve,
)
from hookonce.paths._spelling import is_foreign as is_foreign
from hookonce.paths._spelling import known_variables as known_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal, overload

    from hookonce import FileAccess, HookEvent
    from hookonce.paths._reach import Reach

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


def touched(event: HookEvent, access: Access | None = None) -> list[TouchedFile]:
    """The files of this call: by a tool, a patch, a shell command or an MCP tool. "write" includes deleting."""
    from hookonce.paths._touched import Touches, any_files

    wanted, touches = accesses_of(access), Touches(event)
    files = touches.files + ([] if touches.is_complete else any_files(touches.cwd))
    return [file for file in files if file.access in wanted]


def shell_files(script: str, shell: str | None = None, cwd: str | None = None) -> list[TouchedFile]:
    """The files of a command line. Nothing is run. `shell` is `event.shell`, and `cwd` is where the line starts."""
    from hookonce.paths._touched import any_files, script_files

    folder = absolute_by_text(cwd or ".", None)
    files, is_complete = script_files([(script, shell, folder)], is_surely_shell=True)
    return files + ([] if is_complete else any_files(folder))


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
        for file, spellings in files_as_sent(event, access)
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
    return [
        file for file, spellings in files_as_sent(event, access) if any(wanted.matches(p, event.cwd) for p in spellings)
    ]


class Patterns(Gitignore):
    """Lines of a .gitignore in `root`. Also, `~/x` starts at home, and `//x` at the top of the file system.

    A pattern with no `/` before its end, or that starts with `**/`, matches outside `root` too. One that
    starts at `root` does so in each git worktree of the project, and in its main checkout.
    One that ends in `/.` is the folder itself, without what is in it.
    Raises ValueError for a malformed pattern, where git would match nothing.
    """

    _reach: Reach | None = None

    def reaches(self, file: TouchedFile) -> bool | None:
        """Whether what is done to this file is done to one that matches. None if only a run would tell.

        Deleting, moving or overwriting a folder reaches what is in it. A wildcard is judged by the disk too.
        """
        from hookonce.paths._reach import Reach

        self._reach = self._reach or Reach(self)
        return self._reach.of(file)
