"""The trees that a command of Windows deletes, or changes the permissions of."""

from __future__ import annotations

import os

from hookonce.hooks._guard._listings import comes_from_a_walk
from hookonce.hooks._guard._windows_listers import has_wildcard, item_paths, last_name, narrowed
from hookonce.paths import is_foreign, resolve
from hookonce.shell import Word
from hookonce.shell._windows_tools import Switches, on_its_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Options, Program

SESSION_DRIVES = ("env:", "variable:", "alias:", "function:")
ACL_CHANGES = (
    "/grant /deny /remove /setowner /reset /inheritance /inheritancelevel /restore /setintegritylevel /g /p /d /r"
)


def deleted_on_windows(program: Program) -> list[Word]:
    name, arguments = program.plain_name, program.argv[1:]
    if name == "remove-item":
        return _removed_items(program)
    if name in ("rd", "rmdir", "del", "erase"):
        switches = Switches(arguments)
        if switches.has("/?"):
            return []
        if switches.has("/s"):
            return switches.operands
        files = switches.operands if name in ("del", "erase") else []
        return [word for word in files if _is_many(word) or _may_be_folder(word, program.folder)]
    if name == "robocopy":
        return _purged_or_moved(Switches(arguments))
    if name == "[directory]::delete":
        return arguments[:1] if arguments[1:] not in ([], ["False"]) else []
    if name.endswith(("::deletedirectory", ".deletedirectory", ".deletefolder")):
        return arguments[:1]
    if name in (".delete", "[file]::delete"):
        targets = list(filter(None, [program.stdin] if name == ".delete" else arguments[:1]))
        is_recursive = name == ".delete" and arguments == ["True"]
        return [word for word in targets if is_recursive or _is_many(word)]
    return []


def _removed_items(program: Program) -> list[Word]:
    """The habits of cmd and Bash count too, though PowerShell refuses most: `rd /s`, `rm -rf a b`."""
    options = program.options()
    if options.has("-WhatIf"):
        return []
    flags = [word.lower() for word in options.operands if _is_flag(word)] + list(map(str.lower, options.given))
    others = [word for word in options.operands if word is not options.value("-Path")]
    paths = item_paths(program, options) + [on_its_drive(value) for word in others for value in word.values()]
    paths = [word for word in paths if not _is_flag(word)]
    paths = [word for word in paths if not word.lower().startswith(SESSION_DRIVES) and not is_registry_key(word)]
    is_splatted = any(word.startswith("@") and not word.is_known for word in paths)
    is_recursive = is_splatted or any(map(_asks_for_trees, flags))
    paths = paths if is_recursive else list(filter(_is_many, paths))
    return narrowed(paths, options) or paths


def _asks_for_trees(flag: str) -> bool:
    return flag in ("-recurse", "--recursive") or "/s" in flag or ("r" in flag and not flag.strip("-rfvd"))


def is_registry_key(path: str) -> bool:
    return path.lower().startswith(("hklm:", "hkcu:", "registry::"))


def _is_flag(word: Word) -> bool:
    return word.startswith("--") or (
        word.startswith("/") and set(word.lower().split("/")) <= {"", "s", "q", "f"} and word != "/"
    )


def _is_many(word: Word) -> bool:
    return has_wildcard(word) or comes_from_a_walk(word)


def _may_be_folder(word: Word, folder: Word) -> bool:
    """`del` empties one. Without the disk, a name with no ending has to tell."""
    path = resolve(word, folder)
    return word.is_known and ("." not in last_name(path)[1:] if is_foreign(path) else os.path.isdir(path))


def _purged_or_moved(switches: Options) -> list[Word]:
    source, target = [*switches.operands, Word(), Word()][:2]
    if switches.has("/l /?"):
        return []
    return [target] * switches.has("/mir /purge") + [source] * switches.has("/move")


def permitted_on_windows(program: Program) -> list[Word]:
    name, arguments = program.plain_name, program.argv[1:]
    if name == "set-acl" and not (options := program.options()).has("-WhatIf"):
        # What lies in a folder inherits from it.
        return [path for path in item_paths(program, options) if _is_many(path) or "." not in last_name(path)[1:]]
    if name not in ("icacls", "cacls", "takeown", "attrib"):
        return []
    switches = Switches(arguments, "/f /d" if name == "takeown" else "")
    if name == "takeown":
        paths, is_recursive = list(filter(None, [switches.value("/f")])), switches.has("/r")
    elif name == "attrib":
        if not any(word.startswith(("+", "-")) for word in arguments):
            return []
        paths = [word for word in switches.operands if not word.startswith("+")] or [Word("*")]
        is_recursive = switches.has("/s")
    elif switches.has(ACL_CHANGES):
        paths = switches.operands[:1]
        is_recursive = switches.has("/t") or any("(oi)" in word.lower() or "(ci)" in word.lower() for word in arguments)
    else:
        return []
    return [path for path in paths if is_recursive or (not path.is_known and _is_many(path))]
