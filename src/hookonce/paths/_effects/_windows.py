"""What the commands of PowerShell and cmd, and .NET's methods, do to files."""

from __future__ import annotations

from hookonce.paths._effects._basics import copies, known_text, new_folders
from hookonce.paths._effects._listings import windows_matches
from hookonce.paths._effects._model import DELETE, READ, WRITE, Effect, Search, each_with, under
from hookonce.shell import Word
from hookonce.shell._windows import Method, is_cmdlet
from hookonce.shell._windows_tools import Switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.paths._effects._place import Place
    from hookonce.shell import Options, Program

PATH_OPTIONS = "-Path -LiteralPath -FilePath"
WRITING_CMDLETS = (
    "set-content",
    "add-content",
    "clear-content",
    "out-file",
    "tee-object",
    "export-csv",
    "export-clixml",
)
WRITING_MEMBERS = ("write", "append", "create", "openwrite")


def windows_effects(program: Program, place: Place) -> list[Effect] | None:
    """None for a program that only reads its files, or that is not Windows's own."""
    if program.argv and isinstance(program.argv[0], Method):
        return _method(program, place)
    if is_cmdlet(program):
        options = program.options()
        return [] if options.has("-WhatIf") else _cmdlet(program, options, place)
    if program.plain_name == "sc" and program.shell == "powershell" and program.stdin is not None:
        return each_with(program.argv[1:2], WRITE, text=known_text(program.stdin))  # Set-Content, before PowerShell 7
    return _command(program, place)


def _cmdlet(program: Program, options: Options, place: Place) -> list[Effect] | None:
    name = program.plain_name
    named = options.value(PATH_OPTIONS)
    items = list(filter(None, [named or program.stdin]))
    if name == "remove-item":
        is_tree = options.has("-Recurse")
        names = list(filter(None, [options.value("-Filter -Include")]))
        roots = [value for item in items for value in place.allowance.values_of(item)]
        words = windows_matches(roots, names, is_tree, place.allowance) if names and named else items
        return [Effect(word, DELETE, is_tree, search=Search(not options.has("-Exclude"))) for word in words]
    if name in ("copy-item", "move-item"):
        is_move, target = name == "move-item", options.value("-Destination") or Word(".")
        if named and program.stdin is not None and not options.has("-Destination"):
            items, target = [program.stdin], named
        return copies(items, target, place, DELETE if is_move else READ, is_move or options.has("-Recurse"))
    if name == "rename-item":
        return _renamed(items, options.value("-NewName"), place)
    if name in WRITING_CMDLETS:
        value = options.value("-Value -InputObject") or program.stdin
        texts = [known_text(each) for each in place.allowance.values_of(value)] if value is not None else []
        text = "\n".join(filter(None, texts)) if any(texts) else None
        return each_with([named or Word(*options.operands[:1])], WRITE, text=text)
    if name in ("new-item", "mkdir"):
        leaf = options.value("-Name")
        paths = [under(named, leaf)] if leaf else items
        if name == "mkdir" or (options.value("-ItemType") or "").lower().startswith("d"):
            return new_folders(paths, place)
        return each_with(paths, WRITE, text=known_text(options.value("-Value")))
    if name == "compress-archive":
        return each_with(items, READ, is_tree=True) + each_with([options.value("-DestinationPath")], WRITE)
    if name == "expand-archive":
        archive, *rest = [*filter(None, [named]), *options.operands] or [Word()]
        return each_with([archive], READ) + each_with([options.value("-DestinationPath"), *rest[:1]], WRITE)
    if name in ("invoke-webrequest", "invoke-restmethod"):
        return each_with([options.value("-InFile")], READ) + each_with([options.value("-OutFile")], WRITE)
    return None


def _renamed(items: list[Word], new_name: Word | None, place: Place) -> list[Effect]:
    effects = each_with(items, DELETE, is_tree=True)
    for item in [value for each in items for value in place.allowance.values_of(each) if value.is_known and new_name]:
        folder = Word(item.replace("\\", "/").rstrip("/").rpartition("/")[0])
        effects += copies([item], under(folder, new_name or Word()), place, None, is_tree=True, is_into=False)
    return effects


def _method(program: Program, place: Place) -> list[Effect] | None:
    owner, _, member = program.plain_name.replace("::", ".").rpartition(".")
    arguments = program.argv[1:] if owner else [*filter(None, [program.stdin]), *program.argv[1:]]
    if member in ("downloadfile", "uploadfile"):
        return each_with(program.argv[2:][-1:], WRITE if member == "downloadfile" else READ)
    if owner == "[streamwriter]":
        return each_with(arguments[:1], WRITE)
    if owner not in ("[file]", "[directory]") and (owner or member not in ("delete", "moveto", "copyto")):
        return None
    if member == "delete":
        return each_with(arguments[:1], DELETE, is_tree=owner != "[file]")
    if member.startswith(("move", "copy", "replace")) and arguments[1:]:
        return copies(arguments[:1], arguments[1], place, READ if "copy" in member else DELETE, True, is_into=False)
    if member == "createdirectory":
        return new_folders(arguments[:1], place)
    if member.startswith(WRITING_MEMBERS):
        return each_with(arguments[:1], WRITE, text=known_text(arguments[1]) if arguments[1:] else None)
    return None


def _command(program: Program, place: Place) -> list[Effect] | None:
    name, arguments = program.plain_name, program.argv[1:]
    switches = Switches(arguments)
    operands = switches.operands
    if name in ("del", "erase"):
        is_deep = switches.has("/s")
        words = [x for word in operands for x in place.allowance.values_of(word)]
        # Given a folder, it deletes the files in it.
        searched = [word for word in words if is_deep or place.is_folder(word)]
        found = windows_matches(searched, [], is_deep, place.allowance) if searched else []
        return [
            Effect(word, DELETE, search=Search()) for word in [*(x for x in words if not place.is_folder(x)), *found]
        ]
    if name in ("rd", "rmdir"):
        return each_with(operands, DELETE, switches.has("/s"))
    if name in ("md", "mkdir"):
        return new_folders(operands, place)
    if name in ("ren", "rename") and program.shell == "cmd":
        return _renamed(operands[:1], Word(*operands[1:2]), place)
    if name == "mklink":
        return each_with(operands[:1], WRITE)
    if name in ("copy", "move", "xcopy") and operands:
        sources, target = (operands[:-1], operands[-1]) if operands[1:] else (operands, Word("."))
        if name == "copy" and "+" in "".join(sources):
            pieces = [Word(piece) for word in sources for piece in word.split("+")]
            return each_with(pieces, READ) + each_with([target], WRITE)
        is_tree = name == "move" or switches.has("/s /e")
        is_content = name == "xcopy" and (place.is_folder(sources[0]) or (is_tree and "*" not in sources[0]))
        return copies(
            sources, target, place, DELETE if name == "move" else READ, is_tree, False if is_content else None
        )
    if name == "robocopy" and operands[1:]:
        return [] if switches.has("/l") else _robocopy(arguments, switches, place)
    return None


def _robocopy(arguments: list[Word], switches: Options, place: Place) -> list[Effect]:
    end = next((index for index, word in enumerate(arguments) if word.lower() in ("/xf", "/xd")), None)
    operands = Switches(arguments[:end]).operands
    if len(operands) < 2:
        return []
    source, target, *names = operands
    access = DELETE if switches.has("/mov /move") else READ
    if names:
        return copies([under(source, name) for name in names], target, place, access, False, is_into=True)
    effects = copies([source], target, place, access, True, is_into=False)
    return effects + ([Effect(target, DELETE, True, is_partial=True)] if switches.has("/mir /purge") else [])
