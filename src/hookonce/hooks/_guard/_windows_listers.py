"""The paths that a command of Windows lists, and the commands that pass some of them on."""

from __future__ import annotations

from hookonce.hooks._guard._patterns import SOME_NAME, is_everything, pairs_of
from hookonce.shell import Word
from hookonce.shell._windows_tools import Switches, on_its_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Options, Program

LISTING_METHODS = ("getfiles", "getdirectories", "getfilesystementries", "enumeratefiles", "enumeratedirectories")
NAME_PROPERTIES = {"name", "fullname", "basename", "extension"}
MATCHING_OPERATORS = {"eq", "like", "match", "in", "contains", "startswith", "endswith"}


def last_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def has_wildcard(path: Word) -> bool:
    return any(mark in last_name(part) for part in path.parts[-1:] if isinstance(part, str) for mark in "*?")


def item_paths(program: Program, options: Options) -> list[Word]:
    """What a cmdlet is given by name, by position or by the pipe."""
    given = [options.value("-Path"), options.value("-LiteralPath")]
    paths = [word for word in given if word is not None] or filter(None, [program.stdin])
    return [on_its_drive(value) for word in paths for value in word.values()]


def narrowed(paths: list[Word], options: Options) -> list[Word] | None:
    """What `-Filter` or `-Include` leaves under each path. None without them."""
    names = [name for word in filter(None, [options.value("-Filter -Include")]) for name in word.values()]
    return [under(path, Word(name)) for path, name in pairs_of(paths, names)] if names else None


def under(folder: Word, name: Word) -> Word:
    """`-Include .git` with `*` for the path means `.git` itself."""
    is_all = folder.is_known and is_everything(last_name(folder))
    start = Word(folder[: -len(last_name(folder))], ".") if is_all else folder
    return Word(start, "/", name if name.is_known else SOME_NAME)


def listed_on_windows(program: Program) -> list[Word] | None:
    name, arguments = program.plain_name, program.argv[1:]
    if name in ("get-childitem", "get-item"):
        options = program.options()
        paths = item_paths(program, options) or [Word(".")]
        return narrowed(paths, options) or [path if name == "get-item" else _content_of(path) for path in paths]
    if name == "dir" and program.shell == "cmd":
        return [_content_of(path) for path in Switches(arguments).operands or [Word(".")]]
    if name == "forfiles":
        switches = Switches(arguments, "/p /m /c /d")
        return [under(switches.value("/p") or Word("."), switches.value("/m") or Word("*"))]
    if name.endswith(LISTING_METHODS):
        folder, pattern = [*filter(None, [program.stdin]), *arguments, Word("*"), Word("*")][:2]
        return [under(folder, pattern)]
    if name in ("new-temporaryfile", "[path]::gettempfilename"):
        return [Word("/tmp/", SOME_NAME)]
    return None


def _content_of(path: Word) -> Word:
    return path if has_wildcard(path) else Word(path, "/*")


def filters_on_windows(program: Program) -> bool | None:
    """Whether it picks items by name, or empty ones. None if it is no filter. An age or a type spares little."""
    name = program.plain_name
    if name in ("where-object", ".where"):
        test = " ".join(program.argv[1:]).lower()
        return all(map(_tests_a_name, test.split("-or "))) and not _names_history(test)
    if name == "select-object":
        return program.options().has("-First -Last -Index")
    if name in ("findstr", "find") and program.shell != "sh":
        return not Switches(program.argv[1:]).has("/v")
    return False if name in ("sort-object", "get-unique", "tee-object") else None


def _tests_a_name(test: str) -> bool:
    for part in test.split("-and "):
        words = set("".join([letter if letter.isalpha() else " " for letter in part]).split())
        is_narrow = (words & NAME_PROPERTIES and words & MATCHING_OPERATORS) or "-eq 0" in part
        if is_narrow and "not" not in words and "!" not in part:
            return True
    return False


def _names_history(test: str) -> bool:
    """Or everything, as `-like '*'` does."""
    words = test.replace('"', " ").replace("'", " ").replace(",", " ").split()
    return any(
        is_everything(word) or (word.strip("*") == ".git" and not before.startswith(("-not", "-ne")))
        for before, word in zip(words, words[1:])
    )
