"""Patterns that stand for the paths which a program lists."""

from __future__ import annotations

from hookonce.shell import Gap, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


SOME_NAME = "…"
MOST_PAIRS = 10_000


def is_everything(pattern: str) -> bool:
    """`*`, `.*`, `.[!.]*`, `!(keep)` and the like."""
    return pattern.startswith("!(") or ("*" in pattern and not pattern.strip("*?.[]!^"))


def pairs_of(folders: list[Word], names: Sequence[str]) -> list[tuple[Word, str]]:
    """Each name with each folder. Too many are one place that is not known."""
    if len(folders) * len(names) > MOST_PAIRS:
        return [(Word(Gap("the list of paths")), "*")]
    return [(folder, name) for folder in folders for name in names]
