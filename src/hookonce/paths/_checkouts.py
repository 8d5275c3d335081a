"""A repository's main checkout and its worktrees, from the files that git keeps. Starting git would take too long."""

from __future__ import annotations

import os

LONGEST_POINTER = 8192


def folders_up(folder: str) -> list[str]:
    """It and those above it, nearest first. A home folder that is kept in git is nobody's project, so that ends it."""
    home = os.path.expanduser("~")
    ends, folders = (home, os.path.realpath(home)), []
    while folder not in ends and folder != os.path.dirname(folder):
        folders.append(folder)
        folder = os.path.dirname(folder)
    return folders


def checkout_around(folder: str) -> str | None:
    for each in folders_up(folder):
        if os.path.lexists(os.path.join(each, ".git")):
            return each
    return None


def in_worktree(project: str, folder: str) -> str | None:
    """The project's place in another worktree of its repository, if `folder` lies in one."""
    project = os.path.realpath(project)
    own = checkout_around(project)
    if own is None:
        return None
    # On past a submodule or another repository, which may itself lie in a worktree.
    for top in folders_up(os.path.realpath(folder)):
        if top == own:
            break
        if is_worktree(top) and _repository(top) == _repository(own):
            place = _moved(project, own, top)
            return place if os.path.isdir(place) else top
    return None


def in_main_checkout(folder: str) -> str | None:
    """The place of a worktree's folder in the main checkout. A bare repository has none."""
    folder = os.path.realpath(folder)
    own = checkout_around(folder)
    if own is None or not is_worktree(own):
        return None
    main, name = os.path.split(_repository(own))
    return _moved(folder, own, main) if name == ".git" else None


def in_other_checkouts(folder: str) -> list[str]:
    """The folder's place in each other checkout of its repository."""
    folder = os.path.realpath(folder)
    own = checkout_around(folder)
    if own is None:
        return []
    records = os.path.join(_repository(own), "worktrees")
    try:
        links = [_pointer(os.path.join(records, name), "gitdir") for name in os.listdir(records)]
    except OSError:
        return []
    tops = [os.path.dirname(link) for link in links if link]
    main = in_main_checkout(folder)
    return ([main] if main else []) + [_moved(folder, own, top) for top in tops if top != own and is_worktree(top)]


def is_worktree(top: str) -> bool:
    """Anyone can write a `.git` file, so the repository must name the folder in turn."""
    record = _pointer(top, ".git")
    if record is None or os.path.dirname(record) != os.path.join(_repository(top), "worktrees"):
        return False
    return _pointer(record, "gitdir") == os.path.join(os.path.realpath(top), ".git")


def git_folder(folder: str) -> str:
    """That of the checkout which git finds from this folder. A worktree has its own."""
    while not os.path.exists(git := os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return _pointer(folder, ".git") or git


def head_of(folder: str) -> str:
    return first_line(os.path.join(git_folder(folder), "HEAD"))


def first_line(path: str) -> str:
    """Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(LONGEST_POINTER)).strip()


def _repository(top: str) -> str:
    """The git folder that all checkouts share."""
    own = _pointer(top, ".git") or os.path.realpath(os.path.join(top, ".git"))
    return _pointer(own, "commondir") or own


def _pointer(folder: str, name: str) -> str | None:
    """Where one of git's files that hold a path leads."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            target = os.fsdecode(file.read(LONGEST_POINTER)).removeprefix("gitdir: ").rstrip("\r\n")
        return os.path.realpath(os.path.join(folder, target))
    except (OSError, ValueError):
        return None


def _moved(folder: str, top: str, other_top: str) -> str:
    return other_top + folder[len(top) :]
