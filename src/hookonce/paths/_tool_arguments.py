"""The commands and the files among an MCP tool's arguments. No schema says which they are, so their keys have to."""

from __future__ import annotations

import os

from hookonce._core.paths import is_windows_path
from hookonce.paths._spelling import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# fmt: off
COMMAND_WORDS = {"command", "commands", "cmd", "cmds", "cmdline", "commandline", "script", "scripts", "argv"}
PROGRAM_KEYS = ("command", "cmd", "program", "executable")
FOLDER_KEYS = {"cwd", "workdir", "workingdir", "workingdirectory", "directory", "dir"}
FILE_WORDS = {
    "path", "paths", "pathname", "file", "files", "filename", "filenames", "filepath", "filepaths", "dir", "dirs",
    "directory", "directories", "folder", "folders",
}
# Under these a value is as often something else, such as the expression `process.env`.
PLACE_WORDS = {
    "source", "sources", "src", "destination", "dest", "dst", "target", "targets", "from", "to", "input", "inputs",
    "output", "location", "uri", "uris", "url", "attachment", "attachments", "document", "resource", "args",
}
NO_FILE_WORDS = {"text", "content", "contents", "type", "types", "exclude", "excluded", "excludes", "ignore", "ignored"}
NEW_TEXT_WORDS = {"content", "contents", "text", "new", "body", "data", "replacement", "repl"}
# fmt: on
SHELLS_BY_NAME = {"powershell": "powershell", "pwsh": "powershell", "cmd": "cmd", "bash": "sh", "sh": "sh", "zsh": "sh"}


def mcp_commands(arguments: dict[str, Any], cwd: str) -> Iterator[tuple[str, str, str]]:
    """Each text that may be a command line, with its shell and its folder. It may as well be SQL or JavaScript."""
    for _, table in _tables(arguments):
        values = {key: value for key, value in table.items() if _names_a_command(key)}
        lines = [(_quoted(argv), "sh") for value in values.values() for argv in _argument_lists(value)]
        lines += [(line, "sh") for line in _joined_with_arguments(table)]
        scripts = [script for key, value in values.items() for script in _scripts(key, value)]
        for shell in _shells(table, cwd) if scripts else []:
            lines += [(script, shell) for script in scripts]
        folder = _folder(table, cwd) if lines else cwd
        yield from ((script, shell, folder) for script, shell in lines)


def mcp_files(arguments: dict[str, Any], cwd: str, is_about_files: bool = False) -> Iterator[tuple[str, str]]:
    """Each path, with its key. Where neither key nor tool says so, a text must look like a path, or name a file."""
    for path, key, is_sure in dict.fromkeys(_possible_paths(arguments)):
        is_like_a_path = path.startswith((".", "~", "/")) or path[1:3] in (":/", ":\\")
        if path[:1] != "!" and (is_sure or is_about_files or is_like_a_path or os.path.lexists(resolve(path, cwd))):
            yield path, key


def mcp_text(arguments: dict[str, Any]) -> str | None:
    """What the tool may write."""
    values = [value for _, table in _tables(arguments) for key, value in table.items() if _names_new_text(key)]
    texts = [text for value in values for text in _texts(value)]
    return "\n".join(texts) if texts else None


def _names_new_text(key: str) -> bool:
    words = words_of(key)
    return not NEW_TEXT_WORDS.isdisjoint(words) and "old" not in words and not _names_a_file(words)


def _possible_paths(arguments: dict[str, Any]) -> Iterator[tuple[str, str, bool]]:
    """Each with its key, and whether that says that it is a path."""
    for is_under_files, table in _tables(arguments):
        for key, value in table.items():
            if key == "args" and any(name in table for name in PROGRAM_KEYS):
                continue  # what they are to that program is for the shell's reader to say
            words = words_of(key)
            is_file = _names_a_file(words) or (is_under_files and key == "name")
            if is_file or (words and words[-1] in PLACE_WORDS):
                yield from ((_without_scheme(text), key, is_file) for text in _texts(value) if _may_be_path(text))
            if is_under_files:  # as in {"files": {".env": "A=1"}}
                yield key, "", False


def _tables(arguments: dict[str, Any]) -> Iterator[tuple[bool, dict[str, Any]]]:
    """Each table at any depth, and whether the key above it names files."""
    waiting: list[tuple[bool, Any]] = [(False, arguments)]
    while waiting:
        is_under_files, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(is_under_files, item) for item in value]
        elif isinstance(value, dict):
            yield is_under_files, value
            waiting += [(_names_a_file(words_of(k)), v) for k, v in value.items() if isinstance(v, (dict, list))]


def _texts(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += reversed(item)
        elif isinstance(item, str):
            yield item


def words_of(key: str) -> list[str]:
    """`filePath`, `file_path` and `FILE-PATH2` have the same."""
    letters = []
    for before, letter in zip(" " + key, key):
        if letter.isupper() and before.islower():
            letters.append(" ")
        letters.append(letter if letter.isalpha() else " ")
    return "".join(letters).lower().split()


def _names_a_file(words: list[str]) -> bool:
    if not NO_FILE_WORDS.isdisjoint([*words[:1], *words[-1:]]) and words[0] not in ("text", "content"):
        return False
    return any(word in FILE_WORDS or word.endswith(("path", "filename")) for word in words)


def _names_a_command(key: str) -> bool:
    words = [word for word in words_of(key) if word not in ("line", "string", "text", "to", "run")]
    return bool(words) and words[-1] in COMMAND_WORDS


def _may_be_path(text: str) -> bool:
    return "\n" not in text and ("://" not in text or text.startswith("file://"))


def _without_scheme(path: str) -> str:
    if not path.startswith("file://"):
        return path
    from urllib.parse import unquote

    return unquote(path.removeprefix("file://").removeprefix("localhost"))


def _scripts(key: str, value: Any) -> list[str]:
    """A list has several commands if its key is a plural, or if its first item is more than a program's name."""
    lines = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    are_commands = not isinstance(value, list) or key.lower().endswith("s") or " " in "".join(lines[:1])
    return lines if are_commands else []


def _argument_lists(value: Any) -> list[list[Any]]:
    items = [value, *value] if isinstance(value, list) else []
    return [item for item in items if isinstance(item, list) and item and isinstance(item[0], str)]


def _joined_with_arguments(table: dict[str, Any]) -> list[str]:
    """As in {"command": "git", "args": ["status"]}. The command may be a path with blanks, or several words."""
    program = next((table[key] for key in PROGRAM_KEYS if isinstance(table.get(key), str)), None)
    rest = table.get("args") or table.get("arguments")
    if not program or not isinstance(rest, (str, list)):
        return []
    is_path = program.startswith("/") or is_windows_path(program)
    return [f"{_quoted([program]) if is_path else program} {rest if isinstance(rest, str) else _quoted(rest)}"]


def _quoted(argv: list[Any]) -> str:
    import shlex

    return shlex.join(str(word) for word in argv if not isinstance(word, (dict, list)))


def _shells(table: dict[str, Any], cwd: str) -> list[str]:
    named = str(table.get("shell")).lower().replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
    if named in SHELLS_BY_NAME:
        return [SHELLS_BY_NAME[named]]
    return ["powershell", "cmd"] if is_windows_path(cwd) else ["sh"]


def _folder(table: dict[str, Any], cwd: str) -> str:
    given = [value for key, value in table.items() if "".join(words_of(key)) in FOLDER_KEYS]
    return resolve(given[0], cwd) if given and isinstance(given[0], str) else cwd
