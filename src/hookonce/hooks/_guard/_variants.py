"""A program with each choice made that a loop or a branch leaves."""

from __future__ import annotations

from hookonce.hooks._guard._files import DISK_ACTIONS, DISK_TOOLS
from hookonce.shell._limits import STEPS_PER_WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.shell import Program, Word
    from hookonce.shell._choices import Allowance

# The rules judge each operand of any other program alone.
OPERANDS_TOGETHER = {
    "git",
    "hub",
    "find",
    "gfind",
    "rsync",
    "robocopy",
    "reg",
    "remove-item",
    *DISK_ACTIONS,
    *DISK_TOOLS,
}
FEW_VARIANTS = 64


def variants(program: Program, columns: list[list[Word]], allowance: Allowance) -> Iterator[Program]:
    """`columns` has the values of each word. Of many, only those that bear on the others come in every combination."""
    if all(values[0] is word for values, word in zip(columns, program.argv)):
        yield program
        return
    from itertools import product

    count = 1
    for values in columns:
        count = min(count * len(values), FEW_VARIANTS + 1)
    are_all_combined = count <= FEW_VARIANTS or program.plain_name in OPERANDS_TOGETHER
    combined = [index for index, values in enumerate(columns) if are_all_combined or _has_option(values, program)]
    turns = max((len(columns[index]) for index in set(range(len(columns))) - set(combined)), default=1)
    for chosen in product(*[columns[index] for index in combined]):
        for turn in range(turns):
            if not allowance.covers(STEPS_PER_WORD + len(columns)):
                return
            row = [values[turn % len(values)] for values in columns]
            for index, value in zip(combined, chosen):
                row[index] = value
            variant = type(program)(row, program.folder)
            variant.redirects, variant.stdin = program.redirects, program.stdin
            yield variant


def _has_option(values: list[Word], program: Program) -> bool:
    return any(value.startswith("-" if program.shell == "sh" else ("-", "/")) for value in values)
