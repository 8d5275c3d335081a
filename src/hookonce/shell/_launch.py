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
    One that `is_aside` comes from a program with work of its own, which so keeps its input, output and arguments.
    One that `may_be_prose` is typed into a terminal, where no shell may be reading.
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
        self.is_aside = False
        self.may_be_prose = False


class Usage:
    """How a wrapper takes its command: by default, as the words after its own options.

    with_value   its options that take a value, besides `script` and `folder`
    skipped      how many operands come before the command
    script       its options whose value is a command line
    folder       its options that say where the command runs
    looking      its options with which it starts nothing
    marker       the words of which one must come before the command
    joins        whether the command may also be a line for a shell
    takes_dashes whether `--` usually ends its options, so that those with a value need not all be listed
    """

    def __init__(
        self,
        with_value: str = "",
        skipped: int = 0,
        *,
        script: str = "",
        folder: str = "",
        looking: str = "",
        marker: str = "",
        joins: bool = False,
        takes_dashes: bool = False,
    ) -> None:
        self.with_value = f"{with_value} {script} {folder}"
        self.skipped = skipped
        self.script = script
        self.folder = folder
        self.looking = looking
        self.marker = marker
        self.joins = joins
        self.takes_dashes = takes_dashes


def aside(scripts: Sequence[Word]) -> list[Launch]:
    """A helper that is all unknown, as in `rsync -e "$SSH"`, is left out: it is a program's name, and no line."""
    started = [Launch(script=script) for script in scripts if not _is_all_unknown(script)]
    for launch in started:
        launch.is_aside = True
    return started


def _is_all_unknown(word: Word) -> bool:
    return all(isinstance(part, Gap) and not part.choices for part in word.parts)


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
    if _is_all_unknown(program.stdin):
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
