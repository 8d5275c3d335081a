"""Telling the programs that need the rules for Windows, so that no other loads them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program

# Git Bash and WSL run these too.
# fmt: off
WINDOWS_TOOLS = {
    "attrib", "bcdedit", "bitsadmin", "bootsect", "cacls", "certutil", "cipher", "diskpart", "forfiles", "format",
    "icacls", "mountvol", "reg", "robocopy", "takeown", "vssadmin", "wbadmin", "wsl",
}
# fmt: on


def is_for_windows(program: Program) -> bool:
    if program.shell != "sh" or program.plain_name in WINDOWS_TOOLS:
        return True
    words = [*program.argv, *(redirect.target for redirect in program.redirects)]
    return any(word.removeprefix("of=").startswith(("\\\\.\\", "//./")) for word in words if word[:1] in "o/\\")
