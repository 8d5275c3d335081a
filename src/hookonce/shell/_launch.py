"""What a wrapper starts, and the means to tell it from the wrapper's arguments."""

from __future__ import annotations

from hookonce.shell._model import Gap, Options, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookonce.shell._model import Program

STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")


class Launch:
    """A command that a wrapper starts: `argv`, or a `script` with `argv` as its parameters.

    Without a `shell`, a script is for sh, and `argv` is in the wrapper's own language.
    """

    def __init__(
        self,
        argv: Sequence[Word] = (),
        script: Word | None = None,
        folder: Word | None = None,
        shell: str | None = None,
    ) -> None:
        self.shell = shell
        self.argv = list(argv)
        self.script = script
        self.folder = folder
        self.assignments: list[Word] = []
        self.keeps_stdin = True
        self.keeps_variables = True


def spaced(words: Sequence[Word]) -> Word:
    return Word(*[piece for word in words for piece in (" ", word)][1:])


def filled(argv: Sequence[Word], placeholder: str, item: Word) -> list[Word]:
    if len(item) > 200:  # a copy for each placeholder would take quadratic room
        item = Word(Gap(placeholder, [source for gap in item.gaps for source in gap.sources], [item]))

    def pieces(part: str | Gap) -> Sequence[str | Gap]:
        return [part] if isinstance(part, Gap) else [x for text in part.split(placeholder) for x in (item, text)][1:]

    return [Word(*[x for part in word.parts for x in pieces(part)]) if placeholder in word else word for word in argv]


def script_file(program: Program, operands: list[Word]) -> list[Launch]:
    """A file on disk is a program like any other, but a pipe in its place holds commands that we should see."""
    if operands[0] in STANDARD_INPUT:
        return from_stdin(program, operands[1:])
    if operands[0].startswith("<("):
        program.unknown = f"it runs the output of {operands[0]}"
    return []


def from_stdin(program: Program, parameters: Sequence[Word] = (), shell: str | None = None) -> list[Launch]:
    if program.stdin is None:
        return []
    if all(isinstance(part, Gap) and not part.choices for part in program.stdin.parts):
        program.unknown = "it runs what a pipe feeds it"
        return []
    launch = Launch(parameters, program.stdin, shell=shell)
    launch.keeps_stdin = False
    return [launch]


def values_given(arguments: Sequence[Word], names: str, others: str = "") -> list[Word]:
    """The value of each use of these options, where `Options` has only the last. `others` take a value too."""
    values, rest, following = [], iter(arguments), Word("value")
    for word in rest:
        if word.startswith("-") and word != "--":
            options = Options([word, following], f"{names} {others}")
            value = options.value(names)
            taken = None if options.operands else next(rest, Word())
            values += [] if value is None else [value if taken is None else taken]
    return values
