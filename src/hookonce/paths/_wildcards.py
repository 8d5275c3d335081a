"""Matching one name against a pattern with `*`, `?` and `[…]`, as git does, in at most quadratic time."""

from __future__ import annotations

CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "blank": "  \t\t",
    "cntrl": "\x00\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "  \t\n\r\r",
    "upper": "AZ",
    "xdigit": "09AFaf",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    # Whether it is negated, and the first and last letter of each range in turn. None is `*`.
    Step = Optional[tuple[bool, str]]


def steps_by_name(pattern: str) -> list[list[Step]]:
    """The steps of each name between the slashes. Raises ValueError for a pattern that could never match."""
    names: list[list[Step]] = [[]]
    position = 0
    while position < len(pattern):
        letter = pattern[position]
        if letter == "[":
            step, position = _bracket(pattern, position + 1)
            names[-1].append(step)
        elif letter in "*?":
            names[-1].append(None if letter == "*" else (True, ""))
            position += 1
        else:
            letter, position = _letter(pattern, position)
            if letter == "/":
                names.append([])
            else:
                names[-1].append((False, letter * 2))
    return names


def _letter(pattern: str, position: int) -> tuple[str, int]:
    position += pattern[position] == "\\"
    if position == len(pattern):
        raise ValueError(f"the pattern {pattern!r} ends in a backslash; folders are separated by /")
    return pattern[position], position + 1


def _bracket(pattern: str, position: int) -> tuple[Step, int]:
    is_negated = pattern.startswith(("!", "^"), position)
    position += is_negated
    ranges = ""
    may_start_range = False
    while position < len(pattern):
        if pattern[position] == "]" and ranges:
            return (is_negated, ranges), position + 1
        end = pattern.find("]", position + 2) if pattern.startswith("[:", position) else -1
        if end > position + 2 and pattern[end - 1] == ":":
            name = pattern[position + 2 : end - 1]
            if name not in CLASSES:
                raise ValueError(f"the pattern {pattern!r} has an unknown class; use one of: {', '.join(CLASSES)}")
            ranges, position, may_start_range = ranges + CLASSES[name], end + 1, False
        elif may_start_range and pattern[position] == "-" and pattern[position + 1 : position + 2] not in ("", "]"):
            last, position = _letter(pattern, position + 1)
            ranges, may_start_range = ranges + ranges[-1] + last, False
        else:
            letter, position = _letter(pattern, position)
            ranges, may_start_range = ranges + letter * 2, True
    raise ValueError(f"the pattern {pattern!r} has a [ that is never closed; write \\[ for the character")


def name_fits(steps: list[Step], name: str, ignore_case: bool) -> bool:
    """On a mismatch only the latest `*` takes one more letter: an earlier one could not do better."""
    step_at = letter_at = 0
    after_star, star_end = -1, 0
    while letter_at < len(name):
        step = steps[step_at] if step_at < len(steps) else (False, "")
        if step is None:
            step_at += 1
            after_star, star_end = step_at, letter_at
        elif _is_among(name[letter_at], step[1], ignore_case) != step[0]:
            step_at += 1
            letter_at += 1
        elif after_star < 0:
            return False
        else:
            star_end += 1
            step_at, letter_at = after_star, star_end
    return not any(steps[step_at:])


def _is_among(letter: str, ranges: str, ignore_case: bool) -> bool:
    for start in range(0, len(ranges), 2):
        if ranges[start] <= letter <= ranges[start + 1]:
            return True
    return ignore_case and _is_among(letter.swapcase()[0], ranges, False)
