"""Unpacking the runtime, once on each machine. Python keeps no bytecode for a zip."""

from __future__ import annotations

import filecmp
import hashlib
import importlib
import os
import shutil
import sys
import tempfile
import zipfile

DIGEST_LENGTH = 64


def is_whole(content: bytes) -> bool:
    """The zip's comment ends with a digest of all that comes before it."""
    return hashlib.sha256(content[:-DIGEST_LENGTH]).hexdigest().encode() == content[-DIGEST_LENGTH:]


def unpacked(archive: str, folder: str) -> str:
    """Where to import from: the folder, or the zip itself if nothing can be written."""
    with open(archive, "rb") as file:
        if not is_whole(file.read()):  # Other projects use the same folder.
            sys.exit(1)
    for name in [name for name in sys.modules if name.partition(".")[0] == "hookonce"]:
        del sys.modules[name]
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder.__module__ != "hookonce_loader"]
    try:
        _put_in_place(archive, folder)
    except OSError:
        return archive
    sys.path_importer_cache.clear()
    importlib.invalidate_caches()
    return folder


def _put_in_place(archive: str, folder: str) -> None:
    runtimes = os.path.dirname(folder)
    os.makedirs(os.path.dirname(runtimes), mode=0o700, exist_ok=True)
    os.makedirs(runtimes, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=runtimes) as scratch, zipfile.ZipFile(archive) as runtime:
        names = [name for name in runtime.namelist() if name.startswith("hookonce")]
        fresh = os.path.join(scratch, "fresh")
        runtime.extractall(fresh, names)
        try:
            os.rename(fresh, folder)
        except OSError:  # another dispatcher was first, or the folder is damaged
            _mend(folder, fresh, names)


def _mend(folder: str, fresh: str, names: list[str]) -> None:
    """Sound files stay. Another dispatcher may be importing them, and Windows cannot read a file that is replaced."""
    _, different, missing = filecmp.cmpfiles(fresh, folder, names, shallow=False)
    for name in sorted(different + missing, key=lambda name: name == "hookonce/__init__.py"):
        target = os.path.join(folder, name)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.replace(os.path.join(fresh, name), target)
    for package in {os.path.dirname(name) for name in names}:
        shutil.rmtree(os.path.join(folder, package, "__pycache__"), ignore_errors=True)
