"""Small projects on disk, and worktrees of them."""

import shutil
import subprocess

from tests.systems import GIT


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=false"]
    subprocess.run([GIT, *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(folder, files):
    """With the files committed. Without git, with only what marks a checkout."""
    write_files(folder, files)
    if GIT:
        git(folder, "init")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "First")
    else:
        (folder / ".git").mkdir()
    return folder


def worktree(main, folder):
    if GIT:
        git(main, "worktree", "add", folder)
    else:
        shutil.copytree(main, folder, ignore=shutil.ignore_patterns(".git", ".claude"))
        record = main / ".git/worktrees" / folder.name
        write_files(record, {"commondir": "../..\n", "gitdir": f"{folder.as_posix()}/.git\n"})
        write_files(folder, {".git": f"gitdir: {record.as_posix()}\n"})
    return folder
