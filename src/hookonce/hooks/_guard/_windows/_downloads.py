"""Windows's ways to download."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program

DOWNLOADING_CMDLETS = ("invoke-webrequest", "invoke-restmethod", "start-bitstransfer")
DOWNLOADING_METHODS = (".download", ".getstringasync", ".getbytearrayasync", ".getasync", ".getresponse", ".openread")


def downloads_on_windows(program: Program) -> bool:
    name = program.plain_name
    has_address = any("://" in word for word in program.argv)
    is_request = name in ("certutil", "bitsadmin") and has_address
    return is_request or name in DOWNLOADING_CMDLETS or name.startswith(DOWNLOADING_METHODS) or name == ".responsetext"


def saved_on_windows(program: Program) -> list[str]:
    """Where a download goes, if no `-OutFile` says so. In PowerShell 5.1 `curl` and `wget` take that too."""
    if program.plain_name in ("certutil", "bitsadmin") or program.plain_name.startswith(".downloadfile"):
        return list(program.argv[-1:])
    return [word for option, word in zip(program.argv, program.argv[1:]) if option.lower() == "-outfile"]
