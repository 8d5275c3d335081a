"""Turning a program's words into the one line that Windows takes, such that they mean what they do elsewhere."""

from __future__ import annotations

import errno
import os
import subprocess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

BATCH_SUFFIXES = (".bat", ".cmd")
PROGRAM_SUFFIXES = (".com", ".exe", *BATCH_SUFFIXES)
PLAIN_MARKS = "_-.:/\\"


def cmd_words() -> list[str]:
    """All but the line. COMSPEC may name another shell."""
    return [
        os.path.join(os.environ.get("SYSTEMROOT", "C:\\Windows"), "System32", "cmd.exe"),
        "/d",
        "/v:off",
        "/s",
        "/c",
    ]


def command_line(command: Sequence[str], env: Mapping[str, str], cwd: str | None) -> tuple[str, dict[str, str]]:
    """The line, and the environment that it needs. Raises OSError."""
    # Otherwise cmd, and any program that starts another by name, looks in the project before PATH.
    variables = {**{name.upper(): value for name, value in env.items()}, "NODEFAULTCURRENTDIRECTORYINEXEPATH": "1"}
    if list(command[:-1]) == cmd_words():
        return _for_cmd(command[-1]), variables
    words = [find_program(command[0], variables.get("PATH", ""), cwd), *command[1:]]
    if not words[0].lower().endswith(BATCH_SUFFIXES):
        return subprocess.list2cmdline(words), variables
    # cmd reads a batch file's arguments as code. What it takes from a variable, within quotes, stays text.
    for at, word in enumerate(words):
        if "\n" in word or "\r" in word:
            raise OSError(errno.EINVAL, "a batch file cannot take an argument with a line break")
        if at == 0 or not word or not all(letter.isalnum() or letter in PLAIN_MARKS for letter in word):
            variables[f"HOOKONCE_WORD_{at}"], words[at] = _quoted_for_batch(word), f"%HOOKONCE_WORD_{at}%"
    return _for_cmd(" ".join(words)), variables


def find_program(name: str, search_path: str, cwd: str | None) -> str:
    """A bare name is looked for on PATH alone. Windows itself would start in the current folder, and miss `npm.cmd`."""
    folders = [""] if os.path.dirname(name) else filter(None, search_path.replace('"', "").split(os.pathsep))
    suffixes = [""] if name.lower().endswith(PROGRAM_SUFFIXES) else PROGRAM_SUFFIXES
    for path in (os.path.join(cwd or "", folder, name + suffix) for folder in folders for suffix in suffixes):
        if os.path.lexists(path) and not os.path.isdir(path):  # A Store app is a link that Python cannot follow.
            return os.path.abspath(path)
    if os.path.dirname(name) and os.path.isfile(os.path.join(cwd or "", name)):
        raise OSError(errno.ENOEXEC, "Windows cannot run this kind of file. Name its interpreter too")
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)


def _for_cmd(line: str) -> str:
    """cmd does not undo the quoting that other programs expect."""
    return f'{subprocess.list2cmdline(cmd_words())} "{line}"'


def _quoted_for_batch(word: str) -> str:
    """Also for the program to which the file passes it on, which takes a backslash before a quote for an escape."""
    parts = [part + "\\" * (len(part) - len(part.rstrip("\\"))) for part in word.split('"')]
    return '"' + '""'.join(parts) + '"'
