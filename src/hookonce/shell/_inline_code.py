"""The commands that an interpreter's inline code starts, as in `perl -e 'system "make"'`."""

from __future__ import annotations

from hookonce.shell._languages import INTERPRETERS, SCRIPTED_TOOLS, language_of, run_by_sed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Program

CODE_MARKS = frozenset(" (\"'`!{")


def inline_scripts(program: Program) -> list[str]:
    """The command lines that its code, in its arguments or on its input, hands to the system.

    What only a run would tell is a variable in them. The code is searched, not parsed, so a line may be no command at
    all, and a syntax error in one means nothing. Past a limit, the last line is one that is past the reader's too.
    """
    if not has_inline_calls(program):
        return []
    from hookonce.shell._inline_calls import calls_in

    return calls_in(program).lines


def has_inline_calls(program: Program) -> bool:
    """Whether its code may start a command or delete a tree. Most has no sign of either, and needs no reader."""
    language = language_of(program)
    signs = INTERPRETERS[language][2].split() if language in INTERPRETERS else SCRIPTED_TOOLS.get(language, ())
    if not signs and language != "sed":
        return False
    words = [*program.argv[1:], *filter(None, [program.stdin])]
    words += [choice for word in words for gap in word.gaps for choice in gap.choices]
    if language == "sed":
        return any(run_by_sed(line) for word in words for line in word.removeprefix("--expression=").split("\n"))
    # A path such as `test_system.py` is no code.
    return any(sign in word for word in words if not CODE_MARKS.isdisjoint(word) for sign in signs)
