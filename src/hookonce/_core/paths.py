"""Making a path absolute by its text alone, in POSIX or Windows form, whatever system we run on."""

from __future__ import annotations

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def has_drive(path: str) -> bool:
    return len(path) >= 2 and path[0:1] in LETTERS and path[1:2] == ":"


def is_windows_path(path: str) -> bool:
    return path.startswith("\\\\") or (has_drive(path) and path[2:3] in ["", "/", "\\"])


def plain_path(path: str) -> str:
    """Without the wrappings of editors and of Windows: `file:///x`, `/c:/x`, `\\\\?\\C:\\x`."""
    if path.startswith("file:///"):
        return plain_path(path[len("file://") :])
    if path.startswith("\\\\?\\UNC\\"):
        return "\\\\" + path[len("\\\\?\\UNC\\") :]
    if path.startswith("\\\\?\\"):
        return path[len("\\\\?\\") :]
    return path[1:] if path.startswith("/") and has_drive(path[1:3]) and path[3:4] in ["/", "\\"] else path


def resolve_path(sent: str, base: str | None, home: str | None) -> str:
    """The path made absolute and tidy. It stays relative only when there is nothing to resolve it against."""
    path = plain_path(sent)
    if path == "~" or path[:2] in ["~/", "~\\"]:
        return path if home is None else resolve_path("." + path[1:], home, None)
    if is_windows_path(path):
        return windows_path(path)
    if base is None:
        return posix_path(path)
    folder = plain_path(base)
    if not is_windows_path(folder):
        return posix_path(path if path.startswith("/") else folder + "/" + path)
    if path[:1] in ["/", "\\"]:
        return windows_path(windows_root(folder.replace("/", "\\")) + path)
    # `C:x` is relative to the current folder of that drive.
    return windows_path(folder + "\\" + (path[2:] if has_drive(path) else path))


def posix_path(path: str) -> str:
    is_absolute = path.startswith("/")
    return ("/" if is_absolute else "") + "/".join(tidy_parts(path.split("/"), is_absolute)) or "."


def windows_root(path: str) -> str:
    return path[:2] if has_drive(path) else "\\".join(path.split("\\")[:4])


def windows_path(path: str) -> str:
    text = path.replace("/", "\\")
    root = windows_root(text)
    return root + "\\" + "\\".join(tidy_parts(text[len(root) :].split("\\"), True))


def tidy_parts(parts: list[str], is_absolute: bool) -> list[str]:
    kept: list[str] = []
    for part in parts:
        if part == ".." and len(kept) > 0 and kept[len(kept) - 1] != "..":
            kept.pop()
        elif part not in ["", "."] and not (part == ".." and is_absolute):
            kept.append(part)
    return kept
