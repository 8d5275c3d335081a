"""The files that a command of Windows writes, and what it writes to them."""

from __future__ import annotations

from hookonce.shell import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program

TEXT_CMDLETS = ("set-content", "add-content", "out-file", "tee-object", "new-item")
WRITING_METHODS = ("[file]::write", "[file]::append", "[file]::create", "[file]::openwrite", "[streamwriter]::new")
OPENING_METHODS = ("[file]::open", "[filestream]::new")


def written_on_windows(program: Program) -> list[Word]:
    name, arguments = program.plain_name, program.argv[1:]
    files = [redirect.target for redirect in program.redirects if redirect.access == "write"]
    if name in TEXT_CMDLETS:
        files += filter(None, [program.options().value("-Path -FilePath -LiteralPath")])
    elif name in ("copy-item", "move-item", "invoke-webrequest", "invoke-restmethod", "start-bitstransfer"):
        files += filter(None, [program.options().value("-Destination -OutFile")])
    elif name in ("copy", "move"):
        files += program.options().operands[1:][-1:]
    elif name.startswith(WRITING_METHODS) or (name in OPENING_METHODS and not _is_for_reading(arguments)):
        files += arguments[:1]
    elif name == "new-object" and "stream" in "".join(arguments[:2]).lower():
        given = (program.options().value("-ArgumentList") or Word()).values()
        files += [] if _is_for_reading(given) or "reader" in "".join(arguments[:2]).lower() else given[:1]
    return files


def _is_for_reading(arguments: list[Word]) -> bool:
    return any(word.lower().rpartition(":")[2] == "read" for word in arguments[2:3])


def text_written_on_windows(program: Program) -> Word | None:
    name = program.plain_name
    if name in TEXT_CMDLETS:
        text = program.options().value("-Value -InputObject") or program.stdin
    elif name.startswith(WRITING_METHODS):
        text = program.argv[2] if program.argv[2:] else None
    elif name in ("echo", "write-output"):
        text = Word(*[piece for word in program.argv[1:] for piece in (word, " ")])
    else:
        text = None if program.argv else program.stdin
    return None if text is None else Word(*[piece for line in text.values() for piece in (line, "\n")])
