"""The files of a project: which there are, whether any has changed, and what its settings say."""

from __future__ import annotations

import os

from hookonce._process.lookup import which
from hookonce.hooks._system import run_to_end
from hookonce.paths._checkouts import checkout_around

MOST_FILES_WITHOUT_GIT = 200_000
MADE_BY_TOOLS = ("node_modules", "venv", "__pycache__", "target", "build", "dist")


def settings_text(folder: str, name: str) -> str | None:
    """None if there is no such file."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def ignored_by_git(files: list[str], end: float | None) -> set[str]:
    by_checkout: dict[str | None, list[str]] = {}
    for path in files:
        by_checkout.setdefault(checkout_around(os.path.dirname(path)), []).append(path)
    ignored: set[str] = set()
    for top, own in by_checkout.items():
        if top:
            ignored.update(_git(["check-ignore", "-z", "--stdin"], top, end, "\0".join(own)))
    return ignored


def project_files(root: str, end: float | None) -> list[str] | None:
    """From the root, with `/`. Not what git ignores, nor another checkout's. None if there are too many."""
    listed = _git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root, end)
    # Git ends the name of another checkout with a slash.
    return sorted({name for name in listed if not name.endswith("/")}) or _walked(root)


def fingerprint(root: str, end: float | None) -> str | None:
    """It changes when a file does, also in a submodule. None if there are too many files."""
    import hashlib
    import stat

    names = project_files(root, end)
    if names is None:
        return None
    digest = hashlib.sha256()
    for name in names:
        try:
            found = os.lstat(os.path.join(root, name))
        except OSError:
            continue
        is_submodule = stat.S_ISDIR(found.st_mode)
        state = fingerprint(os.path.join(root, name), end) if is_submodule else (found.st_size, found.st_mtime_ns)
        digest.update(ascii((name, found.st_mode, state)).encode())
    return digest.hexdigest()


def _git(arguments: list[str], folder: str, end: float | None, stdin: str = "") -> list[str]:
    """The names that it prints. None of them without git, or outside a repository."""
    git = which("git") if checkout_around(folder) else None
    if git is None:
        return []
    done = run_to_end([git, *arguments], folder, end, stdin=os.fsencode(stdin))
    names = os.fsdecode(bytes(done.printed)).split("\0")[:-1] if done.code == 0 else []
    return [name for name in names if name != "./"]  # a submodule that is not checked out lists itself


def _walked(root: str) -> list[str] | None:
    names: list[str] = []
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in MADE_BY_TOOLS]
        start = os.path.relpath(folder, root).replace(os.sep, "/") + "/"
        names += [start.removeprefix("./") + name for name in files]
        if len(names) > MOST_FILES_WITHOUT_GIT:
            return None
    return sorted(names)
