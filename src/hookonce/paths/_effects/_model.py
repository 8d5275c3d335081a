"""What a program does to a word, and which paths the word stands for."""

from __future__ import annotations

from hookonce.shell import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

READ, WRITE, DELETE = "read", "write", "delete"


class Effect:
    """The first fields are those of a `TouchedFile`, and the others those of its `Extent`."""

    def __init__(
        self,
        word: Word,
        access: str,
        is_tree: bool = False,
        text: str | None = None,
        *,
        is_certain: bool = True,
        is_partial: bool = False,
        source: Word | None = None,
        search: Search | None = None,
    ) -> None:
        self.word = word
        self.access = access
        self.is_tree = is_tree
        self.text = text
        self.is_certain = is_certain
        self.is_partial = is_partial
        self.source = source
        self.search = search


class Search:
    """How a program such as `find` applies a pattern. It leaves out the whole paths that fit one of `spared`."""

    def __init__(
        self, is_exact: bool = True, spared: Sequence[str] = (), ignores_case: bool = False, only_files: bool = False
    ) -> None:
        self.is_exact = is_exact
        self.spared = spared
        self.ignores_case = ignores_case
        self.only_files = only_files


class Extent:
    """The paths that a file of a command stands for.

    folder      the known start of the path, or None
    names       the rest, with wildcards. An unknown piece is `*`, and `**` is any number of folders
    has_gap     whether a piece is unknown
    is_unknown  whether the whole word is, so that `folder` is only where the program runs
    is_partial  whether only a run would tell which of the files in a folder are touched
    source      the folder that is copied here, and so tells what is written
    is_anything whether it stands for all that lies past a limit
    """

    has_gap = is_unknown = is_partial = is_anything = fits_hidden = ignores_case = False
    source: str | None = None
    spared: Sequence[str] = ()

    def __init__(self, folder: str | None, names: list[str]) -> None:
        self.folder = folder
        self.names = names


def each_with(
    words: Iterable[Word | None], access: str, is_tree: bool = False, text: str | None = None
) -> list[Effect]:
    return [Effect(word, access, is_tree, text) for word in words if word]


def is_absolute(word: str) -> bool:
    return word.startswith(("/", "\\", "~")) or word[1:2] == ":"


def under(folder: Word | None, word: Word) -> Word:
    return Word(folder, "/", word) if folder and not is_absolute(word) else word


def last_name(word: Word) -> Word:
    parts = list(word.parts)
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip("/\\")
    for index in reversed(range(len(parts))):
        part = parts[index]
        if isinstance(part, str) and ("/" in part or "\\" in part):
            return Word(part.replace("\\", "/").rpartition("/")[2], *parts[index + 1 :])
    return Word(*parts)


CLOUD_COPIES = {"cp", "mv", "sync", "rsync", "copy", "copyto", "move"}
