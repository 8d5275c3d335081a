"""Changing one file safely: it is written aside, and then renamed."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from hookonce._project import SetupError


def content_of(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SetupError(f"{path} is not a file")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}") from None


def staged(target: Path) -> Path:
    return target.with_name(f".{target.name}.hookonce-new")


def stage(target: Path, content: bytes | None) -> None:
    aside = staged(target)
    aside.unlink(missing_ok=True)
    if content is None:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    # Settings may hold keys: the copy is never more open than the file.
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    with open(aside, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if old:
        if sys.platform != "win32":
            with contextlib.suppress(PermissionError):
                os.chown(aside, old.st_uid, old.st_gid)
        aside.chmod(mode)


def let_readers_run(path: Path) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    path.chmod(mode | (mode & 0o444) >> 2)


def put_in_place(target: Path, is_deleted: bool) -> None:
    if is_deleted:
        target.unlink()
    else:
        os.replace(staged(target), target)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            if folder.name == "hookonce" and os.listdir(folder) == ["__pycache__"]:  # left by a bridge in Python
                shutil.rmtree(folder / "__pycache__")
            folder.rmdir()
