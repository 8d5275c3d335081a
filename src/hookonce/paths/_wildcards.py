"""Matching one name against a pattern with `*`, `?` and `[…]`, as git does, in at most quadratic time."""

from __future__ import annotations

import os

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
    from collections.abc import Callable, Iterator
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


def glob_steps(text: str) -> list[Step]:
    """For a pattern of a command line. A slash is a letter like any other, and so is a bracket that is never closed."""
    try:
        names = steps_by_name(text.replace("\\", "\\\\"))
    except ValueError:
        names = steps_by_name(text.replace("\\", "\\\\").replace("[", "\\["))
    slash: Step = (False, "//")
    return [step for name in names for step in (slash, *name)][1:]


def sample_of(steps: list[Step]) -> str:
    """Its letters, with one that no name has for each wildcard."""
    return "".join([x[1][0] if x and not x[0] and len(set(x[1])) == 1 else "\x01" for x in steps])


def longest_piece(steps: list[Step]) -> str:
    return max(sample_of(steps).split("\x01"), key=len)


def may_overlap(steps: list[Step], glob: str, ignore_case: bool, is_strict: bool) -> bool:
    """Whether some name may fit both. With `is_strict`, the glob must have text, and one must fit the other's."""
    other = glob_steps(glob)
    own_text, other_text = sample_of(steps), sample_of(other)
    if name_fits(steps, other_text, ignore_case):
        return True
    if name_fits(other, own_text, ignore_case):
        return not is_strict or bool(other_text.strip("\x01."))
    if is_strict or "\x01" not in own_text or "\x01" not in other_text:
        return False
    first, second = (each.split("\x01") for each in (own_text.casefold(), other_text.casefold()))
    starts_agree = first[0].startswith(second[0]) or second[0].startswith(first[0])
    return starts_agree and (first[-1].endswith(second[-1]) or second[-1].endswith(first[-1]))


def on_disk(folder: str, names: list[str], fits_hidden: bool, spend: Callable[[int], object]) -> Iterator[str]:
    """What a shell makes of these names after this folder. `spend` is told of the work, and may raise."""
    waiting = [(folder, 0)]
    while waiting:
        path, depth = waiting.pop()
        if depth == len(names):
            yield path
            continue
        name = names[depth]
        try:
            entries = [name] if name == ".." else os.listdir(path)
        except (OSError, ValueError):
            continue
        spend(len(entries) + len(name))
        steps, takes_hidden = glob_steps(name), fits_hidden or name.startswith(".")
        fitting = [x for x in entries if x == name or name_fits(steps, x, ignore_case=os.name == "nt")]
        waiting += [
            (os.path.join(path, x), depth + 1) for x in sorted(fitting, reverse=True) if takes_hidden or x[0] != "."
        ]
