"""Where a program runs: turning its words into paths, and asking the disk about them."""

from __future__ import annotations

import os

from hookonce.paths._effects._model import READ, Effect, Extent, Search, is_absolute, last_name
from hookonce.paths._file import TouchedFile
from hookonce.paths._spelling import absolute_by_text, has_ending, is_foreign, resolve
from hookonce.paths._words import is_pattern, may_exist
from hookonce.shell import Gap, Word
from hookonce.shell._limits import STEPS_PER_WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program
    from hookonce.shell._choices import Allowance

NO_FILES = ("-", "/dev/null", "/dev/zero", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/urandom")
LARGEST_TEXT = 4_000_000
UNKNOWN_PIECE = "\0"


class Past:
    """What the earlier commands of a call have made, and the disk does not show yet."""

    def __init__(self) -> None:
        self.folders: set[str] = set()
        self.texts: dict[str, list[str]] = {}


class Place:
    def __init__(self, program: Program, folder: Word, allowance: Allowance, past: Past) -> None:
        self.program = program
        self.folder = folder
        self.allowance = allowance
        self.past = past
        self._is_for_windows = program.shell != "sh"

    def path_of(self, word: Word) -> str | None:
        """None unless it is known."""
        if not word.is_known or not (self.folder.is_known or is_absolute(word)) or "\0" in word:
            return None
        text = word.replace("\\", "/") if self._is_for_windows else str(word)
        return absolute_by_text(text, self.folder if self.folder.is_known else None)

    def is_folder(self, word: Word) -> bool:
        path = self.path_of(word)
        is_spelled_so = word.endswith(("/", "\\")) or last_name(word) in (".", "..")
        return is_spelled_so or (path is not None and (path in self.past.folders or os.path.isdir(path)))

    def is_file(self, word: Word) -> bool:
        path = self.path_of(word) or ""
        return os.path.isfile(path) or (has_ending(path) and not os.path.lexists(path) and not self.is_folder(word))

    def has(self, word: Word) -> bool:
        """Whether there is such a file. A wildcard counts if it is in a path."""
        path = self.path_of(word)
        if path is None or "\n" in word or "://" in word:
            return False
        if is_pattern(word) and " " not in word and ("/" in word or word.startswith("*")):
            return True
        return path in self.past.texts or (may_exist(word, self.folder) if is_foreign(path) else os.path.lexists(path))

    def text_of(self, word: Word) -> str:
        """What the file holds, and all that the call has written to it so far."""
        path = self.path_of(word) or ""
        text = "\n".join([_start_of(path), "".join(self.past.texts.get(path, []))])
        if len(text) > LARGEST_TEXT:
            self.allowance.give_up()
        return text if self.allowance.covers(len(text) // 20 + text.count("\n")) else ""

    def spelled_out(self, word: Word) -> list[Word]:
        """Each of its values, and what a wildcard in one finds on the disk."""
        found = []
        for value in self.allowance.values_of(word):
            extent = self._extent_of(value) if value.is_known and is_pattern(value) else None
            matches = []
            if extent and extent.folder and not extent.has_gap and not self.allowance.is_used_up:
                from hookonce.paths._wildcards import on_disk

                for path in on_disk(extent.folder, extent.names, self._is_for_windows, self.allowance.covers):
                    if not self.allowance.covers(STEPS_PER_WORD):
                        break
                    matches.append(Word(path))
            found += matches or [value]
        return found

    def files_of(self, effect: Effect) -> Iterator[TouchedFile]:
        for value in self.allowance.values_of(effect.word):
            for word, search in self._listed(value) or [(value, effect.search)]:
                steps = STEPS_PER_WORD + len(self.folder) // 8 + len(search.spared if search else ())
                if self._is_a_file_name(word) and self.allowance.covers(steps):
                    yield from self._files_at(word, effect, search)

    def _listed(self, word: Word) -> list[tuple[Word, Search | None]]:
        """What it may be, if it starts with a program's output, is relative to one, or is an extended pattern."""
        if word.is_known and not self._is_for_windows and any(sign + "(" in word for sign in "!@+*?"):
            # Bash's extended patterns, such as `!(keep)`, are not worked out.
            return [(Word("/".join(["*" if "(" in name else name for name in word.split("/")])), Search(False))]
        start = word.parts[0] if word.parts else ""
        if isinstance(start, str) and not is_absolute(word) and not self.folder.is_known:
            word = Word(self.folder, "/", word)
            start = word.parts[0]
        if not isinstance(start, Gap) or not start.sources:
            return []
        from hookonce.paths._effects._listings import printed_paths

        found = printed_paths(start, self.allowance)
        return [(Word(path, *word.parts[1:]), search) for path, search in found]

    def _is_a_file_name(self, word: Word) -> bool:
        if not word or word in NO_FILES or word.startswith(("/dev/fd/", "<(", ">(")) or "://" in word:
            return False
        drive, colon, _ = word.partition(":")
        is_no_disk = bool(colon) and len(drive) > 1 and drive.isalnum()  # as `Env:` and `HKCU:`
        return not (self._is_for_windows and (word.lower() in ("nul", "con") or is_no_disk))

    def _files_at(self, word: Word, effect: Effect, search: Search | None) -> Iterator[TouchedFile]:
        extent = self._extent_of(word)
        is_exact = effect.is_certain and (search is None or search.is_exact)
        extent.is_partial = effect.is_partial or not is_exact
        extent.source = self.path_of(effect.source) if effect.source else None
        if search:
            extent.fits_hidden, extent.spared, extent.ignores_case = True, search.spared, search.ignores_case
        is_placed = extent.folder is not None and not extent.is_unknown
        text = word.replace("\\", "/") if self._is_for_windows else str(word)
        paths = [absolute_by_text(text, self.folder if self.folder.is_known else None) if is_placed else text]
        if ".." in text and not extent.names and resolve(text, self.folder) != resolve(paths[0]):
            paths.append(resolve(text, self.folder, follow=False))  # after a symlink, `..` leads elsewhere
        for path in paths:
            is_tree = effect.is_tree and not os.path.isfile(path) and not (search and search.only_files)
            new_text = None if effect.access == READ else effect.text
            file = TouchedFile(path, effect.access, is_tree, is_exact and not extent.has_gap, new_text, self.program)
            file._extent = extent
            yield file

    def _extent_of(self, word: Word) -> Extent:
        text, folder = self._marked(word), self._marked(self.folder)
        is_unknown = UNKNOWN_PIECE in text and not text.strip(UNKNOWN_PIECE + "/.*")
        if not is_absolute(text) and not text.startswith(UNKNOWN_PIECE) and UNKNOWN_PIECE in folder:
            text = f"{folder}/{text}"
        elif UNKNOWN_PIECE not in folder and text.startswith(folder + "/"):
            text = "." + text[len(folder) :]  # a bracket in the folder's own name is no wildcard
        names = text.split("/")
        count = next((i for i, name in enumerate(names) if UNKNOWN_PIECE in name or is_pattern(name)), len(names))
        rest = [_with_stars(name) for name in names[count:] if name not in ("", ".")]
        known_folder = folder if UNKNOWN_PIECE not in folder else None
        if is_unknown:
            extent = Extent(known_folder and absolute_by_text(known_folder, None), ["*"])
        elif text.startswith(UNKNOWN_PIECE) and count == 0:
            extent = Extent(None, rest)
        else:
            extent = Extent(absolute_by_text("/".join([*names[:count], ""]) or ".", known_folder), rest)
        extent.has_gap, extent.is_unknown = UNKNOWN_PIECE in text, is_unknown
        extent.fits_hidden = self._is_for_windows
        return extent

    def _marked(self, word: Word) -> str:
        text = "".join([UNKNOWN_PIECE if isinstance(part, Gap) else part for part in word.parts])
        return text.replace("\\", "/") if self._is_for_windows else text


def _start_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(LARGEST_TEXT)
    except OSError:
        return ""


def _with_stars(name: str) -> str:
    """Two unknown pieces in a row are no `**`."""
    if UNKNOWN_PIECE not in name:
        return name
    starred = name.replace(UNKNOWN_PIECE, "*")
    return starred if starred.strip("*") else "*"
