"""What `programs` gives: programs, their words and their redirections."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_VALUES = 256


class Gap:
    """A piece of a word that only a run would tell, such as `$1` or `$(date)`.

    `text` is how it was written. It is the output of `sources`, if it has any, or one of `choices`, if it has any.
    """

    def __init__(self, text: str, sources: Sequence[Program] = (), choices: Sequence[Word] = ()) -> None:
        self.text = text
        self.sources = sources
        self.choices = choices

    def __repr__(self) -> str:
        return f"Gap({self.text!r})"


class Word(str):
    """An argument without its quotes. Known variables are filled in; gaps and file patterns stay as written.

    `parts` are its text and its gaps, in order. `span` is its place in the script, if it has one of its own.
    """

    parts: tuple[str | Gap, ...] = ()
    span: tuple[int, int] | None = None

    def __new__(cls, *pieces: str | Gap) -> Word:
        parts = [part for piece in pieces for part in (piece.parts if isinstance(piece, Word) else [piece]) if part]
        word = super().__new__(cls, "".join([part.text if isinstance(part, Gap) else part for part in parts]))
        word.parts = tuple(parts)
        return word

    @property
    def gaps(self) -> list[Gap]:
        return [part for part in self.parts if isinstance(part, Gap)]

    @property
    def is_known(self) -> bool:
        return not self.gaps

    def values(self) -> list[Word]:
        """What it may be, with each choice made: in `for d in a b`, `$d/x` is `a/x` or `b/x`. Other gaps stay."""
        count = 1
        for gap in self.gaps:
            count = min(count * (len(gap.choices) or 1), MOST_VALUES + 1)
        if count == 1 or count > MOST_VALUES:
            return [self]
        rows: list[list[str | Gap]] = [[]]
        for part in self.parts:
            if isinstance(part, Gap) and part.choices:
                rows = [[*row, choice] for row in rows for choice in part.choices]
            else:
                for row in rows:
                    row.append(part)
        return [Word(*row) for row in rows]

    def removeprefix(self, prefix: str, /) -> Word:
        """As for any string, but the rest keeps its gaps. A prefix that reaches into a gap stays."""
        left = len(prefix) if self.startswith(prefix) else 0
        for index, part in enumerate(self.parts):
            if left == 0:
                return Word(*self.parts[index:])
            if isinstance(part, Gap):
                break
            if left <= len(part):
                return Word(part[left:], *self.parts[index + 1 :])
            left -= len(part)
        return self


class Redirect:
    """`2>> log` has the `descriptor` "2", the `operator` ">>" and the `target` "log".

    The target of a here-document or a here-string is its text.
    """

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target

    @property
    def access(self) -> str | None:
        """ "read" or "write" if the target is a file, and None if it is text or another descriptor."""
        if self.operator.startswith("<<") or (self.operator[-1] == "&" and not self.target.strip("0123456789-")):
            return None
        return "write" if ">" in self.operator else "read"

    def __repr__(self) -> str:
        return f"Redirect({self.descriptor!r}, {self.operator!r}, {self.target!r})"


class Options:
    """Arguments read the usual way: `-rf` is `-r` and `-f`, and `--` ends the options.

    `with_value` names the options that take a value, with spaces between. Options may follow operands, unless
    `in_front` is set.
    """

    def __init__(self, arguments: Sequence[Word], with_value: str = "", in_front: bool = False) -> None:
        self.given: dict[str, Word] = {}
        self.operands: list[Word] = []
        valued = with_value.split()
        rest = iter(arguments)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word == "-" or not word.startswith("-"):
                self.operands += [word, *rest] if in_front else [word]
            elif word.startswith("--"):
                name, equals, _ = word.partition("=")
                is_apart = name in valued and not equals
                self.given[name] = next(rest, Word()) if is_apart else word.removeprefix(name + equals)
            else:
                for end, letter in enumerate(word.partition("$")[0][1:], 2):
                    if "-" + letter in valued:
                        self.given["-" + letter] = word.removeprefix(word[:end]) or next(rest, Word())
                        break
                    self.given["-" + letter] = Word()

    def has(self, names: str) -> bool:
        """Whether one of these was given: `has("-r -R --recursive")`. A long option may be cut short."""
        return any(
            name == given or (len(given) > 2 and name.startswith(given))
            for name in names.split()
            for given in self.given
        )

    def value(self, names: str) -> Word | None:
        return next((self.given[name] for name in names.split() if name in self.given), None)


class Program:
    """One simple command.

    argv       its words. Empty for a bare redirection, and for text that could not be read
    name       `argv[0]` without its folder, or "" if that is not known
    plain_name the name in lower case, without an ending such as `.exe`
    shell      the language that it is written in: "sh", "powershell" or "cmd"
    redirects  its own, after those of the commands around it
    folder     where it runs, after each `cd`
    stdin      what a pipe or a here-document feeds it, or None
    wrapper    the program that starts it, such as `sudo`, or None
    span       its start and end in the script, or None inside text that is read again, as by `bash -c`
    unknown    why what it runs cannot be told, or None
    """

    shell = "sh"

    def __init__(self, argv: list[Word], folder: Word, unknown: str | None = None) -> None:
        self.argv = argv
        self.name = self._name_of(argv[0]) if argv else ""
        self.plain_name = plain_name_of(self.name)
        self.folder = folder
        self.unknown = unknown or (f"the program's name comes from {argv[0]}" if self._lacks_name() else None)
        self.redirects: list[Redirect] = []
        self.stdin: Word | None = None
        self.wrapper: Program | None = None
        self.span: tuple[int, int] | None = None

    def _name_of(self, word: Word) -> str:
        name = "".join([part if isinstance(part, str) else "*" for part in word.parts]).rpartition("/")[2]
        is_pattern = "*" in name or "?" in name or "(" in name or ("[" in name and "]" in name)
        return "" if is_pattern else name

    def _lacks_name(self) -> bool:
        return bool(self.argv and not self.name and self.argv[0][-1:] not in ("", "/"))

    def options(self, with_value: str = "") -> Options:
        return Options(self.argv[1:], with_value)

    def __repr__(self) -> str:
        return f"Program({self.argv!r}{f', unknown={self.unknown!r}' if self.unknown else ''})"


def plain_name_of(path: str) -> str:
    name = path.rpartition("/")[2].rpartition("\\")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".com")) else name
