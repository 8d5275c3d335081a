"""The files that a call has downloaded or written so far, by their last names, since it may go on to run them."""

from __future__ import annotations

from hookonce.hooks._guard._code import downloaded_names, downloads
from hookonce.hooks._guard._files import written_files
from hookonce.hooks._guard._systems import is_for_windows
from hookonce.shell._builtins import DECODERS, printed_text
from hookonce.shell._launch import spaced
from hookonce.shell._limits import Budget, Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookonce.shell import Program, Word
    from hookonce.shell._choices import Allowance

COPIERS = ("cp", "mv", "ln", "install", "copy", "move", "ren", "rename", "copy-item", "move-item", "rename-item")
UNPACKERS = ("gunzip", "gzip", "unxz", "xz", "bunzip2", "bzip2", "unzstd", "zstd")
# What these print is their input or their files, little changed.
PASSING_ON = ("cat", "tee", "sed", "zcat", "xzcat", "head", "tail", *DECODERS, *UNPACKERS)
FOLDERS_OF_PROGRAMS = ("/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "$PATH/")


class MadeFiles:
    def __init__(self, is_download: Callable[[Word | None], bool], allowance: Allowance) -> None:
        self._is_download = is_download
        self._allowance = allowance
        self.downloaded: set[str] = set()
        self.executable: set[str] = set()
        self.copied_programs: dict[str, str] = {}
        self._writers: dict[str, list[Program]] = {}

    def note(self, program: Program) -> None:
        names = list(filter(None, map(file_name, written_files(program))))
        if program.plain_name in COPIERS:
            self._note_copy(program)
        elif program.plain_name == "chmod":
            self.executable.update(map(file_name, program.argv[1:]))
        elif downloads(program) or (names and self._passes_on_download(program)):
            self.downloaded.update(names, filter(None, map(file_name, downloaded_names(program))))
        elif program.plain_name in UNPACKERS:
            packed = self.downloaded.intersection(map(file_name, program.argv[1:]))
            self.downloaded.update(filter(None, [name.rpartition(".")[0] for name in packed]))
        elif names and (program.plain_name in ("printf", *DECODERS) or _shown_text(program) is not None):
            is_added = program.plain_name == "add-content" or any(each.operator == ">>" for each in program.redirects)
            for name in names:
                if not (is_added or (program.plain_name == "tee" and program.options().has("-a --append"))):
                    self._writers.pop(name, None)
                self._writers.setdefault(name, []).append(program)

    def take_text(self, name: str) -> str:
        """What the call wrote there, as far as the line shows. Only once, as a script may run itself."""
        return "\n".join(filter(None, map(self._text_of, self._writers.pop(name, []))))

    def _text_of(self, writer: Program) -> Word | None:
        if is_for_windows(writer) or writer.plain_name == "tee":
            return _shown_text(writer)
        try:
            return printed_text(writer, Budget(0)) or _shown_text(writer)
        except Unreadable:
            self._allowance.give_up()
            return None

    def _passes_on_download(self, program: Program) -> bool:
        if program.plain_name not in PASSING_ON:
            return self._is_download(_shown_text(program))
        read = [*program.argv[1:], *(each.target for each in program.redirects if each.access == "read")]
        return self._is_download(program.stdin) or not self.downloaded.isdisjoint(map(file_name, read))

    def _note_copy(self, program: Program) -> None:
        options = program.options("-m -o -g -t" if program.shell == "sh" else "")
        named = [options.value(each) for each in ("-Path -LiteralPath", "-Destination -NewName")]
        paths = list(filter(None, named)) if all(named) else options.operands
        if len(paths) < 2:
            return
        source, old, new = paths[-2], file_name(paths[-2]), file_name(paths[-1])
        if old in self.executable or program.plain_name == "install":
            self.executable.update((old, new))
        if old in self.downloaded and new:
            self.downloaded.add(new)
        elif old in self._writers and self._allowance.covers(len(self._writers[old])):
            self._writers[new] = list(self._writers[old])
        elif source.startswith(FOLDERS_OF_PROGRAMS) and new != old:
            self.copied_programs[new] = old


def file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _shown_text(program: Program) -> Word | None:
    """What it writes to its files, where its words or its input are that text."""
    if is_for_windows(program):
        from hookonce.hooks._guard._windows import text_written_on_windows

        return text_written_on_windows(program)
    if program.plain_name == "echo":
        return spaced(program.argv[1:])
    return program.stdin if program.plain_name in ("cat", "tee") else None
