"""Programs as Windows names them, and options as its own tools take them."""

from __future__ import annotations

from hookonce.shell._model import Gap, Options, Program, Word, plain_name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# fmt: off
CMD_BUILTINS = {
    "call", "cd", "chdir", "copy", "del", "dir", "echo", "erase", "md", "mkdir", "mklink", "move", "popd", "pushd",
    "rd", "ren", "rename", "rmdir", "set", "setlocal", "start", "type",
}
SWITCH_TOOLS = CMD_BUILTINS | {
    "attrib", "cacls", "cipher", "diskpart", "fc", "findstr", "forfiles", "format", "icacls", "more", "reg", "robocopy",
    "takeown", "taskkill", "where", "xcopy",
}
# fmt: on


def on_its_drive(path: Word) -> Word:
    """Where a drive of PowerShell's own leads, such as `HKCU:` or `data:`, is not known."""
    drive, colon, rest = path.partition(":")
    if not (colon and len(drive) > 1 and drive.isalnum() and rest[:1] in ("", "/", "\\")):
        return path
    return Word(Gap(drive + colon), path.removeprefix(drive + colon))


class NamedOptions(Options):
    """Options that are whole names, in any letter case."""

    def __init__(self) -> None:
        super().__init__([])

    def has(self, names: str) -> bool:
        return self.value(names) is not None

    def value(self, names: str) -> Word | None:
        given = {name.lower(): word for name, word in self.given.items()}
        return next((given[name] for name in names.lower().split() if name in given), None)


class Switches(NamedOptions):
    """`/s` and `/c:text`. Git Bash doubles the slash, and some tools take a dash for it."""

    def __init__(self, arguments: Sequence[Word], with_value: str = "") -> None:
        super().__init__()
        valued = with_value.lower().split()
        rest = iter(arguments)
        for word in rest:
            written, colon, _ = word.partition(":")
            name = "/" + written.lstrip("/-").lower()
            if not word.startswith(("/", "-")) or name == "/" or "/" in name[1:] or "\\" in name:
                self.operands.append(word)
            elif name in valued and not colon:
                self.given[name] = next(rest, Word())
            else:
                self.given[name] = word.removeprefix(written + colon)


class WindowsProgram(Program):
    def _name_of(self, word: Word) -> str:
        # Windows drops the dots and blanks at a name's end.
        name = plain_name_of("".join([part if isinstance(part, str) else "*" for part in word.parts]).rstrip(". "))
        return "" if "*" in name or "?" in name else name or str(word)

    def options(self, with_value: str = "") -> Options:
        return Switches(self.argv[1:], with_value) if self.name in SWITCH_TOOLS else super().options(with_value)


class CmdProgram(WindowsProgram):
    shell = "cmd"
