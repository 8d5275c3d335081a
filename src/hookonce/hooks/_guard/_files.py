"""The rules about files: recursive deletes, recursive permission changes, and writing to devices."""

from __future__ import annotations

from hookonce.hooks._guard._findings import Finding
from hookonce.hooks._guard._listings import FINDERS, comes_from_a_walk, found_paths, is_all_of_a_folder
from hookonce.hooks._guard._places import HISTORY, OUTSIDE, PROJECT, UNKNOWN
from hookonce.hooks._guard._systems import is_for_windows
from hookonce.shell import Gap, Word
from hookonce.shell._choices import has_choices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.hooks._guard._places import Places
    from hookonce.shell import Program

HARMLESS_DEVICES = {
    *("null", "zero", "full", "random", "urandom", "stdin", "stdout", "stderr", "tty", "ptmx", "clipboard"),
    *("fd", "pts", "shm", "tcp", "udp"),
}
# For each, the options and words with which it only looks.
DISK_TOOLS = {
    "blkdiscard": "",
    "cfdisk": "",
    "fdisk": "-l --list",
    "gdisk": "-l",
    "mke2fs": "-n",
    "mkfs": "",
    "mkswap": "",
    "newfs": "-N",
    "parted": "-l --list print",
    "pvcreate": "",
    "sfdisk": "-l --list -d --dump -J --json",
    "sgdisk": "-p --print -i --info",
}
# For each, the options and words with which it writes.
DISK_ACTIONS = {
    "badblocks": "-w",
    "cryptsetup": "luksFormat luksErase erase reencrypt",
    "diskutil": "eraseDisk eraseVolume partitionDisk zeroDisk randomDisk secureErase reformat",
    "hdparm": "--security-erase --security-erase-enhanced --write-sector",
    "mdadm": "--create --zero-superblock",
    "nvme": "format sanitize write write-zeroes",
    "wipefs": "-a --all -o --offset",
}
REMOVERS = ("rm", "grm", "unlink", "shred", "gshred", "srm")
PARTED_CHANGES = ("mklabel", "mktable", "mkpart", "rm", "resizepart", "set")


def deletes(program: Program, places: Places) -> Iterator[Finding]:
    for target in _deleted_trees(program):
        for place in places.of(target, program.folder, follow=False):
            what = {
                OUTSIDE: f"{place.path}, outside the project",
                PROJECT: "the whole project",
                HISTORY: "the project's history",
                UNKNOWN: f"anything, as {_unknown_part(target, program)} is not known",
            }.get(place.kind)
            if what:
                verb = "deletes" if place.is_certain else "may delete"
                yield Finding("delete", program, f"{verb} {what}", place.is_certain)
    for target in _files_of_git(program):
        for place in places.of(target, program.folder, follow=False):
            if place.kind == HISTORY and place.is_certain and not place.path.endswith("/.git"):
                yield Finding("delete", program, "deletes the project's history")


def _files_of_git(program: Program) -> list[Word]:
    """In `.git`, a single file may be all of the history."""
    if program.plain_name not in (*REMOVERS, "remove-item", "del", "erase"):
        return []
    is_inside = ".git" in program.folder.lower() or has_choices(program.folder)
    files = [word for word in program.argv[1:] if is_inside or ".git" in word.lower()]
    return [] if not files or (program.shell != "sh" and program.options().has("-WhatIf")) else files


def _deleted_trees(program: Program) -> list[Word]:
    name = program.plain_name
    if name in REMOVERS:
        options = program.options("-n -s")
        if options.has("-r -R --recursive"):
            return options.operands
        return [word for word in options.operands if comes_from_a_walk(word) or is_all_of_a_folder(word)]
    if name.partition("@")[0] in ("rimraf", "del-cli"):
        return program.options().operands
    if name in FINDERS and "-delete" in program.argv:
        return found_paths(program)
    if name == "rsync":
        options = program.options("-e --rsh -f --filter --exclude --include --exclude-from --chmod --chown")
        if any(each.startswith("--del") for each in options.given) and not options.has("-n --dry-run"):
            *sources, target = options.operands or [Word()]
            if ":" in target.partition("/")[0][2:]:
                return [Word(Gap(target))]
            return [Word(target, "/", source.rpartition("/")[2]) for source in sources]
    if is_for_windows(program):
        from hookonce.hooks._guard._windows import deleted_on_windows

        return deleted_on_windows(program)
    return []


def _unknown_part(target: Word, program: Program) -> str:
    return f"the folder {program.folder}" if target.is_known else target


def _permitted_trees(program: Program) -> list[Word]:
    if program.plain_name not in ("chmod", "chown", "chgrp", "setfacl", "chattr", "gchmod", "gchown", "gchgrp"):
        if not is_for_windows(program):
            return []
        from hookonce.hooks._guard._windows import permitted_on_windows

        return permitted_on_windows(program)
    options = program.options("-m -x -M -X --set" if program.plain_name == "setfacl" else "")
    # The mode or the owner comes first, unless an option gave it, as in `chmod -w`.
    has_setting = (
        program.plain_name == "setfacl" or options.has("--reference -r -w -x -i -a") or len(options.operands) == 1
    )
    paths = options.operands[0 if has_setting else 1 :]
    return paths if program.options().has("-R --recursive") else list(filter(comes_from_a_walk, paths))


def permission_changes(program: Program, places: Places) -> Iterator[Finding]:
    for target in _permitted_trees(program):
        for place in places.of(target, program.folder):
            if place.kind == OUTSIDE:
                deed = f"changes permissions all through {place.path}, outside the project"
                yield Finding("permissions", program, deed, place.is_certain)
            elif place.kind == UNKNOWN:
                deed = f"may change permissions anywhere, as {_unknown_part(target, program)} is not known"
                yield Finding("permissions", program, deed, False)


def device_writes(program: Program, places: Places) -> Iterator[Finding]:
    if is_for_windows(program):
        from hookonce.hooks._guard._windows import machine_findings

        yield from machine_findings(program)
    disks = _disks(program)
    if disks and program.plain_name == "diskutil":
        yield Finding("device", program, "erases a disk")
    if program.plain_name == "mv" and program.argv[-1] == "/dev/null":
        yield Finding("device", program, "replaces the device /dev/null")
    for target in disks:
        if any(place.kind == UNKNOWN for place in places.of(target, program.folder)):
            yield Finding("device", program, f"may write to a device, as {target} is not known", False)
    for target in disks + written_files(program):
        # These are links, which would lead to the hook's own streams.
        if target not in ("/dev/null", "/dev/stdout", "/dev/stderr") and not target.removeprefix("/dev/fd/").isdigit():
            resolved = [place.path for place in places.of(target, program.folder)]
            # Git Bash and WSL have a /dev, which is not C:\dev.
            for path in filter(_is_device, places.values_of(target) if places.is_on_windows else resolved):
                yield Finding("device", program, f"writes to the device {path}")


def _is_device(path: str) -> bool:
    return path.startswith("/dev/") and path.split("/")[2] not in HARMLESS_DEVICES


def _disks(program: Program) -> list[Word]:
    """What a tool that is made for disks writes to."""
    name, arguments = program.plain_name.partition(".")[0].partition("_")[0], program.argv[1:]
    if name in ("dd", "gdd", "dcfldd"):
        return [word.removeprefix("of=") for word in arguments if word.startswith("of=")]
    if name not in DISK_TOOLS and name not in DISK_ACTIONS:
        return []
    options = program.options("-L -t" if name.startswith("mk") else "")
    said = {*options.given, *options.operands}
    if name in DISK_ACTIONS:
        return options.operands if said & set(DISK_ACTIONS[name].split()) and "--no-act" not in said else []
    return [] if said & set(DISK_TOOLS[name].split()) and not said & set(PARTED_CHANGES) else options.operands


def written_files(program: Program) -> list[Word]:
    files = [redirect.target for redirect in program.redirects if redirect.access == "write"]
    if program.plain_name in ("tee", "shred", "truncate"):
        files += program.options().operands
    elif program.plain_name in ("cp", "mv", "install"):
        files += program.options().operands[-1:]
    elif program.plain_name == "ddrescue":
        files += program.options().operands[1:2]
    elif program.plain_name in ("curl", "wget", "pv"):
        option = "-O --output-document" if program.plain_name == "wget" else "-o --output"
        files += filter(None, [program.options(option).value(option)])
    elif is_for_windows(program):
        from hookonce.hooks._guard._windows import written_on_windows

        return written_on_windows(program)
    return files
