"""The words that may be files, in whichever shell."""

from __future__ import annotations

import os

from hookonce.paths._spelling import is_foreign, resolve
from hookonce.paths._words._file_words import FileWord, file_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program


def may_exist(path: str, folder: str) -> bool:
    """Where the disk is another system's, a word counts if it is spelled like a path."""
    real = resolve(path, folder)
    return (path.startswith(".") or "/" in path or "\\" in path) if is_foreign(real) else os.path.lexists(real)


def words_by_shell(program: Program, is_wrapper: bool) -> list[FileWord]:
    if program.shell == "sh":
        return file_words(program, is_wrapper)
    from hookonce.paths._words._windows import windows_files

    files = windows_files(program)
    return file_words(program, is_wrapper) if files is None else files


def is_pattern(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path
