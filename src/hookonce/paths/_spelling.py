"""A path's spellings: made absolute by its text, and as the system would reach it."""

from __future__ import annotations

import os

from hookonce._core.paths import LETTERS, has_drive, is_windows_path, plain_path, resolve_path


def resolve(path: str, cwd: str | None = None, *, follow: bool = True) -> str:
    """The absolute path that the system would reach, through `..`, `~`, symlinks and Windows forms.

    It need not exist. Without `follow`, a symlink at the very end stays itself, as it does for `rm`.
    """
    by_text = absolute_by_text(path, cwd)
    if is_foreign(by_text) or "\0" in path + by_text:
        return by_text
    # Windows drops `..` by text. Elsewhere it leads up from a symlink's target.
    whole = by_text if os.name == "nt" else os.path.join(absolute_by_text(cwd or ".", None), _expanded(path, cwd))
    folder, name = os.path.split(whole)
    try:
        if follow or name in ("", ".", ".."):
            return plain_path(os.path.realpath(whole))
        return plain_path(os.path.join(os.path.realpath(folder), name))
    except (OSError, ValueError):  # no file can have this name
        return by_text


def is_inside(path: str, folder: str, cwd: str | None = None, *, follow: bool = True) -> bool:
    """Whether `path` is `folder` or lies under it, once both are resolved. By default `cwd` is `folder`."""
    return holds_path(resolve(folder), resolve(path, cwd or folder, follow=follow))


def is_foreign(path: str) -> bool:
    """Whether this absolute path is of another system than the hook's, so that the disk tells nothing about it."""
    return is_windows_path(path) != (os.name == "nt")


def has_ending(path: str) -> bool:
    """Where the disk does not tell, `a.txt` is taken for a file."""
    return "." in path_names(path)[-1][1:]


def is_local_path(path: str) -> bool:
    return not is_foreign(path) and "\0" not in path


def known_variables(cwd: str) -> dict[str, str]:
    """The variables that name the system's folders, for a shell in this folder."""
    if is_windows_path(cwd):
        from hookonce.paths._windows import windows_variables

        return windows_variables(cwd)
    return {"HOME": home_of(cwd), "TMPDIR": os.environ.get("TMPDIR") or "/tmp"}


def home_of(cwd: str | None) -> str:
    if cwd and is_windows_path(cwd) and os.name != "nt":
        from hookonce.paths._windows import windows_home

        return windows_home(cwd)
    is_posix_on_windows = os.name == "nt" and (cwd or "").startswith("/") and os.environ.get("HOME", "").startswith("/")
    return os.environ["HOME"] if is_posix_on_windows else os.path.expanduser("~")


def _expanded(path: str, cwd: str | None) -> str:
    if path[:2] in ("~", "~/") or (path[:2] == "~\\" and is_windows_path(cwd or "")):
        return home_of(cwd) + path[1:]
    try:
        return os.path.expanduser(plain_path(path))
    except ValueError:  # no user can have this name
        return path


def absolute_by_text(path: str, cwd: str | None) -> str:
    path = _expanded(path, cwd)
    base = os.getcwd() if cwd is None and not path.startswith("/") else cwd and absolute_by_text(cwd, None)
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


def holds_path(folder: str, path: str) -> bool:
    top = path_names(folder)
    return path_names(path)[: len(top)] == top


def path_names(path: str) -> list[str]:
    """The first is the drive, or empty."""
    return path.lower().rstrip("\\").split("\\") if is_windows_path(path) else path.rstrip("/").split("/")
