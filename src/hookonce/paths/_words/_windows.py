"""The files whose content a command of PowerShell or cmd may read or change."""

from __future__ import annotations

from hookonce.paths._wildcards import name_fits, steps_by_name
from hookonce.paths._words._file_words import OPENS, REPLACES, FileWord
from hookonce.shell import Gap, Word
from hookonce.shell._windows import Method, is_cmdlet
from hookonce.shell._windows_tools import Switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Options, Program
    from hookonce.shell._choices import Allowance

# fmt: off
FILE_CMDLETS = {
    "add-content", "clear-content", "compress-archive", "copy-item", "export-csv", "format-hex", "get-content",
    "import-clixml", "import-csv", "import-powershelldatafile", "invoke-item", "invoke-restmethod", "invoke-webrequest",
    "move-item", "new-item", "out-file", "remove-item", "rename-item", "select-string", "set-content",
    "start-bitstransfer", "tee-object",
}
FILE_COMMANDS = {
    "certutil", "comp", "copy", "del", "erase", "fc", "find", "findstr", "mklink", "more", "move", "notepad", "rd",
    "ren", "rename", "rmdir", "robocopy", "type", "xcopy",
}
NAMING_COMMANDS = {
    "attrib", "cacls", "chdir", "dir", "get-childitem", "get-filehash", "get-item", "icacls", "md", "set", "takeown",
    "title", "where",
}
# fmt: on
NAMING_NOUNS = ("-path", "-location", "-acl", "-itemproperty", "-object", "-variable", "-host", "-table", "-list")
FILE_OPTIONS = (
    "-Path -LiteralPath -FilePath -Destination -DestinationPath -NewName -Name -InFile -OutFile -Source "
    "-Include -Filter"
)
TAKING_TEXT = ("add-content", "set-content", "select-string", "out-file", "invoke-restmethod", "invoke-webrequest")
FILE_TYPES = ("[file]::", "[streamreader]::", "[streamwriter]::", "[filestream]::", "[zipfile]::")
FILE_METHODS = (".uploadfile", ".downloadfile", ".load", ".open", ".copyto", ".moveto", ".delete", ".appendtext")
SEARCHES = ("select-string", "findstr", "find")
PASSING_ON = ("where-object", ".where", "select-object", "sort-object")
# A pattern that fits one of these counts even if no such file is there, as it may apply in folders below.
USUAL_NAMES = (".env", ".env.local", "id_rsa", "id_ed25519")
DEEPEST_PIPE = 32
STEPS_PER_SOURCE = 50


def windows_files(program: Program) -> list[FileWord] | None:
    """None for a program of which nothing is known here."""
    words, target = _file_words(program), _copy_target(program)
    return None if words is None else [FileWord(x, REPLACES if x == target else OPENS, True, True) for x in words]


def windows_paths(word: Word, program: Program, allowance: Allowance) -> list[str]:
    """The paths and patterns that a word of this program stands for, with slashes."""
    found = [path.replace("\\", "/") for path in _spelled_out(word, 0, allowance)]
    name = program.plain_name
    if name not in FILE_CMDLETS and name not in FILE_COMMANDS and not name.startswith(("[", ".")):
        return found
    return [each for path in found for each in _with_hidden(path, name in SEARCHES)]


def _copy_target(program: Program) -> Word | None:
    if program.plain_name in ("copy-item", "move-item"):
        options = program.options()
        source, target = options.value("-Path -LiteralPath"), options.value("-Destination")
        return target if source not in (None, target) else None
    operands = Switches(program.argv[1:]).operands if program.plain_name in ("copy", "move") else []
    return operands[1] if len(operands) == 2 and "+" not in "".join(operands) else None


def _file_words(program: Program) -> list[Word] | None:
    name, arguments = program.plain_name, program.argv[1:]
    if name in FILE_CMDLETS:
        return _cmdlet_files(program, program.options())
    if name == "new-object":
        return _values(program.options(), "-ArgumentList") if "stream" in "".join(arguments[:2]).lower() else []
    if name in NAMING_COMMANDS or (is_cmdlet(program) and (name.endswith(NAMING_NOUNS) or name.startswith("write-"))):
        return []
    if name.startswith(FILE_TYPES):
        member = name.partition("::")[2]
        has_two = member in ("copy", "move", "replace", "createsymboliclink")
        return [] if member.startswith(("exists", "get", "set")) else arguments[: 1 + has_two]
    if program.argv and isinstance(program.argv[0], Method):
        return [*filter(None, [program.stdin]), *arguments] if name.startswith(FILE_METHODS) else []
    return _command_files(name, arguments) if name in FILE_COMMANDS else None


def _values(options: Options, names: str) -> list[Word]:
    return list(filter(None, map(options.value, names.split())))


def _cmdlet_files(program: Program, options: Options) -> list[Word]:
    files = _values(options, FILE_OPTIONS) + ([] if program.plain_name in TAKING_TEXT else options.operands)
    if "link" in (options.value("-ItemType") or "").lower():
        files += _values(options, "-Value")
    if program.stdin is not None and not options.has("-Path -LiteralPath -FilePath -Uri"):
        files.append(program.stdin)
    return files


def _command_files(name: str, arguments: list[Word]) -> list[Word]:
    if name == "robocopy":
        end = next((index for index, word in enumerate(arguments) if word.lower() in ("/xf", "/xd")), None)
        source, *rest = Switches(arguments[:end]).operands or [Word()]
        return [source, *rest[:1], *(Word(source, "/", each) for each in rest[1:])]
    operands = Switches(arguments).operands
    if name in SEARCHES:
        has_own_pattern = name == "findstr" and any(word.lower().startswith(("/c:", "/g:")) for word in arguments)
        return operands[not has_own_pattern :]
    return operands + [Word(each) for word in operands if name == "copy" for each in word.split("+")]


def _spelled_out(word: Word, depth: int, allowance: Allowance) -> Iterator[str]:
    for value in allowance.values_of(word):
        end = value.parts[-1] if value.parts else ""
        # `$_.Key` is a property, whatever it looks like.
        if not isinstance(end, Gap):
            yield value
        elif end.sources and depth == DEEPEST_PIPE:
            allowance.give_up()
        elif end.sources and allowance.covers(STEPS_PER_SOURCE * len(end.sources)):
            yield from (path for source in end.sources for path in _listed_by(source, depth + 1, allowance))


def _listed_by(program: Program, depth: int, allowance: Allowance) -> Iterator[str]:
    """What a listing prints has the names that it was asked for."""
    name, options = program.plain_name, program.options()
    if name in PASSING_ON:
        test = " ".join(program.argv[1:]).replace('"', "'")
        if "where" in name and not any(each in test.lower() for each in ("-not", "-ne ", "!")):
            yield from test.split("'")[1::2] if "{" in test else program.argv[-1:]
        yield from _spelled_out(program.stdin or Word(), depth, allowance)
    elif name in ("get-childitem", "get-item", "dir"):
        given = options.operands if name == "dir" else _values(options, "-Path -LiteralPath")
        folders = [path for word in given for path in _spelled_out(word, depth, allowance)] or ["."]
        filters = _values(options, "-Filter -Include")
        names = [each for word in filters for each in _spelled_out(word, depth, allowance)]
        if names and allowance.covers(STEPS_PER_SOURCE * len(folders) * len(names)):
            yield from (f"{folder.rstrip('*') or '.'}/{each}" for folder in folders for each in names)
        elif not names:
            yield from folders
            is_all_at_hand = depth == 1 and not options.has("-Recurse -Exclude -Directory /s")
            yield from (folder + "/*" for folder in folders if is_all_at_hand)


def _with_hidden(path: str, is_search: bool) -> list[str]:
    """On Windows `*` fits a name that starts with a dot. A search through everything is like `grep -r`."""
    folder, slash, pattern = path.rpartition("/")
    if not any(mark in pattern for mark in "*?["):
        return [path]
    if pattern in ("*", "*.*"):
        return [folder or "."] if is_search else [path, f"{folder}{slash}.?*"]
    try:
        steps = steps_by_name(pattern)[0]
    except ValueError:
        return [path]
    fitting = [folder + slash + name for name in USUAL_NAMES if name_fits(steps, name, ignore_case=True)]
    return [path, *fitting, *([f"{folder}{slash}.{pattern}"] if pattern.startswith("*") else [])]
