"""A file that a call touches."""

from __future__ import annotations

from hookonce.paths._spelling import (
    absolute_by_text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import FileAccess, HookEvent
    from hookonce.paths._effects._model import Extent
    from hookonce.shell import Program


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


def files_as_sent(event: HookEvent, access: str | None) -> list[tuple[FileAccess, list[str]]]:
    """Each file with its spellings: the event's path has lost any `..`, which after a symlink leads elsewhere."""
    wanted = accesses_of(access)
    arguments = [(event.input or {}).get(key) for key in ("file_path", "path", "destination")]
    sent = {absolute_by_text(path, event.cwd): [path] for path in arguments if isinstance(path, str) and ".." in path}
    return [(file, [file.path, *sent.get(file.path, [])]) for file in event.files if file.access in wanted]


def accesses_of(access: str | None) -> tuple[str, ...]:
    if access not in ACCESSES:
        raise ValueError(f'access must be "read", "write" or "delete", not {access!r}')
    return ACCESSES[access]
