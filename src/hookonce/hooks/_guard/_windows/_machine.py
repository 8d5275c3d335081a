"""Windows's commands that harm the machine without naming a folder: disks, the registry, backups."""

from __future__ import annotations

from hookonce.hooks._guard._findings import Finding
from hookonce.hooks._guard._windows._trees import is_registry_key
from hookonce.hooks._guard._windows._writes import written_on_windows
from hookonce.hooks._guard._windows_listers import item_paths
from hookonce.shell._windows_tools import Switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program

# fmt: off
DISK_CMDLETS = {
    "clear-disk", "format-volume", "initialize-disk", "new-partition", "remove-partition", "resize-partition",
    "remove-virtualdisk", "remove-storagepool", "reset-physicaldisk",
}
# fmt: on
# For each, the words with which it destroys something.
SYSTEM_ACTIONS = {
    "bcdedit": ("/delete", "/deletevalue", "/import"),
    "bootsect": ("/nt60", "/nt52"),
    "cipher": ("/w",),
    "mountvol": ("/d", "/p"),
    "vssadmin": ("delete",),
    "wbadmin": ("delete",),
}
DISKPART_LOOKS = ("list", "lis", "select", "sel", "detail", "det", "rescan", "help", "rem", "exit")
RAW_DEVICES = ("physicaldrive", "harddisk", "globalroot/device/harddisk", "volume{")


def machine_findings(program: Program) -> Iterator[Finding]:
    name, words = program.plain_name, [word.lower() for word in program.argv[1:]]
    if "/?" in words or (program.shell == "powershell" and program.options().has("-WhatIf")):
        return
    if name in DISK_CMDLETS or (
        name == "format" and any(word[1:2] == ":" or "%" in word or "$" in word for word in words)
    ):
        yield Finding("device", program, "erases or repartitions a disk")
    elif name == "diskpart" and not _only_looks(program):
        yield Finding("device", program, "may erase or repartition a disk", program.stdin is not None)
    elif any(word.partition(":")[0] in SYSTEM_ACTIONS.get(name, ()) for word in words):
        yield Finding("device", program, "destroys a part of the system's disks, backups or start-up")
    elif name == "wsl" and words[:1] == ["--unregister"]:
        yield Finding("delete", program, "deletes a distribution with all its files")
    elif _deletes_keys(program, words):
        yield Finding("delete", program, "deletes a tree of the registry")
    for target in written_on_windows(program) + [
        word.removeprefix("of=") for word in program.argv if word[:3] == "of="
    ]:
        if is_raw_device(target):
            yield Finding("device", program, f"writes to the device {target}")


def is_raw_device(path: str) -> bool:
    start, name = path[:4].replace("\\", "/"), path[4:].replace("\\", "/").lower()
    is_volume = start == "//./" and len(name) == 2 and name[1] == ":"
    return start in ("//./", "//?/") and (is_volume or name.startswith(RAW_DEVICES))


def _only_looks(diskpart: Program) -> bool:
    if diskpart.stdin is None or diskpart.argv[1:]:
        return False
    lines = [line.split() for value in diskpart.stdin.values() for line in value.lower().splitlines()]
    return all(line[0] in DISKPART_LOOKS for line in lines if line)


def _deletes_keys(program: Program, words: list[str]) -> bool:
    if program.plain_name == "reg":
        return words[:1] == ["delete"] and not Switches(program.argv[1:]).has("/v /ve")
    if program.plain_name != "remove-item":
        return False
    options = program.options()
    return options.has("-Recurse") and any(map(is_registry_key, item_paths(program, options)))
