"""All that one call touches. The shell's readers load only for a call that has a command."""

from __future__ import annotations

import os

from hookonce.paths._file import TouchedFile, files_as_sent
from hookonce.paths._roots import project_root
from hookonce.paths._spelling import absolute_by_text, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hookonce import HookEvent
    from hookonce.shell import Program

# What an MCP tool does, by the first of these words in its name: to its source, and to its other paths.
VERBS = {
    "delete remove rm rmdir unlink trash erase": ("delete", "delete"),
    "move mv rename": ("delete", "write"),
    "copy cp": ("read", "write"),
    "write edit create update append replace patch insert save put modify overwrite apply format touch mkdir": (
        "read",
        "write",
    ),
    "read get list ls search find grep view show open cat stat info tree diff log status blame upload": (
        "read",
        "read",
    ),
}
ABOUT_FILES = {"file", "files", "directory", "folder", "move", "mv", "copy", "cp"}
SOURCE_WORDS = {"source", "sources", "src", "from", "old", "input", "inputs"}
TARGET_WORDS = {"destination", "dest", "dst", "to", "new", "output"}
# Under these a path only says where the tool works.
SETTING_WORDS = {"repo", "repository", "project", "root", "workspace", "working"}


class Touches:
    """Without `is_complete`, the call is past a limit, and may touch more."""

    def __init__(self, event: HookEvent) -> None:
        self.cwd = event.cwd or project_root(event)
        self.files = list(_tool_files(event, self.cwd))
        scripts: list[tuple[str, str | None, str]] = [(script, event.shell, self.cwd) for script in event.commands]
        if event.tool == "mcp":
            from hookonce.paths._tool_arguments import mcp_commands

            scripts += mcp_commands(event.input or {}, self.cwd)
            self.files += _mcp_files(event, self.cwd, runs_commands=bool(scripts))
        found, self.is_complete = script_files(scripts, event.tool != "mcp") if scripts else ([], True)
        # A patch in a command line is among the event's files too.
        named = {(file.path, file.access, file.new_text) for file in self.files}
        self.files += [file for file in found if (file.path, file.access, file.new_text) not in named]


def script_files(
    scripts: Sequence[tuple[str, str | None, str]], is_surely_shell: bool
) -> tuple[list[TouchedFile], bool]:
    """The files of these lines, each with its shell and its folder, and whether those are all."""
    from hookonce.paths._effects import Survey

    survey = Survey()
    files = [file for each in scripts for file in survey.script(*each, is_surely_shell)]
    return files, not survey.allowance.is_used_up


def program_files(program: Program) -> list[TouchedFile]:
    """Those of one program, with its redirections, and without what it starts."""
    from hookonce.paths._effects import Survey

    survey = Survey()
    survey.allowance.grow(sum(map(len, program.argv)) + len(program.stdin or ""))
    files = survey.program(program)
    return files + (any_files(program.folder) if survey.allowance.is_used_up else [])


def any_files(cwd: str) -> list[TouchedFile]:
    """What stands for the files that were not looked at. Every pattern may reach them."""
    from hookonce.paths._effects import Extent

    files = [TouchedFile(absolute_by_text("**", cwd), access, True, False) for access in ("read", "write", "delete")]
    for file in files:
        file._extent = Extent(None, [])
        file._extent.is_anything = True
    return files


def stands_for_more(file: TouchedFile) -> bool:
    """Whether what is done to it may be done to other paths too."""
    is_tree = file.is_tree and file.access != "read" and not os.path.isfile(file.path)
    return is_tree or not file.is_certain or any(sign in file.path for sign in "*?[")


def searchable_text(file: TouchedFile) -> str | None:
    """A text that has the plain piece of each pattern that it matches. None if it stands for other paths too."""
    return None if stands_for_more(file) else f"{file.path}/ {resolve(file.path)}/".casefold().replace("\\", "/")


def _tool_files(event: HookEvent, cwd: str) -> Iterator[TouchedFile]:
    is_move = event.tool == "move_file"
    for file, spellings in files_as_sent(event, None):
        is_tree = (file.access == "delete" or is_move or event.tool == "grep") and not os.path.isfile(file.path)
        others = [resolve(path, cwd, follow=False) for path in spellings[1:]]
        for path in dict.fromkeys([absolute_by_text(file.path, cwd), *others]):
            yield TouchedFile(path, file.access, is_tree, new_text=file.new_text)


def _mcp_files(event: HookEvent, cwd: str, runs_commands: bool) -> Iterator[TouchedFile]:
    from hookonce.paths._tool_arguments import FOLDER_KEYS, mcp_files, mcp_text, words_of

    arguments = event.input or {}
    name = words_of(event.mcp_tool or event.native_tool or "")
    doing = next((accesses for word in name for verbs, accesses in VERBS.items() if word in verbs.split()), None)
    is_about_files = not ABOUT_FILES.isdisjoint(name)
    named = [(path, words_of(key)) for path, key in mcp_files(arguments, cwd, is_about_files)]
    has_target = any(not TARGET_WORDS.isdisjoint(key) for _, key in named)
    text = mcp_text(arguments)
    for path, key in named:
        if not SETTING_WORDS.isdisjoint(key[:1]) or (runs_commands and "".join(key) in FOLDER_KEYS):
            continue
        whole, is_target = absolute_by_text(path, cwd), not TARGET_WORDS.isdisjoint(key)
        is_source = not is_target and (has_target or not SOURCE_WORDS.isdisjoint(key))
        if doing is None:  # a tool that we do not know may write
            yield TouchedFile(whole, "read")
            yield from [] if is_source else [TouchedFile(whole, "write", False, False, text)]
            continue
        access = "write" if is_target and doing[1] == "read" else doing[not is_source]
        is_tree = access != "write" and not os.path.isfile(whole)
        yield TouchedFile(whole, access, is_tree, new_text=text if access == "write" else None)
