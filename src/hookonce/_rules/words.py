"""Whether a text fits a word of a rule."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def fits(text: str, pattern: str) -> bool:
    """As `fnmatch`, which is slow to import."""
    if "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(text, pattern)
    if "*" not in pattern:
        return text == pattern
    first, *middle, last = pattern.split("*")
    position = len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(last) and position <= len(text) - len(last)


def is_chosen(text: str, patterns: list[str], test: Callable[[str, str], bool] = fits) -> bool:
    """The last pattern that fits decides, and one that starts with `!` says no."""
    for pattern in reversed(patterns):
        if test(text, pattern.removeprefix("!")):
            return not pattern.startswith("!")
    return False
