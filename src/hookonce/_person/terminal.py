"""Talking to the person. What an agent wrote stays text, and only someone at a terminal can say yes."""

from __future__ import annotations

import re
import sys
import unicodedata
from datetime import datetime

SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
AMOUNT = r"([0-9]{1,9}) ?(s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?) ?"
LABEL_WIDTH = 10
# Controls, and what turns text round, hides it or breaks its line.
UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")


class CannotDo(Exception):
    """Its text says why."""


def visible(text: object) -> str:
    """On one line, with nothing that a terminal would obey."""
    line = str(text)
    if line.isascii() and line.isprintable():
        return line
    return "".join(ascii(letter)[1:-1] if unicodedata.category(letter) in UNSEEN else letter for letter in line)


def say(text: str = "") -> None:
    print(visible(text))


def say_under(label: str, text: object) -> None:
    """Every line is indented, so that none can pass for ours. Empty ones could push the rest off the screen."""
    for line in filter(str.strip, str(text).split("\n")):
        say(label.ljust(LABEL_WIDTH) + re.sub(r"\s{40,}", " … ", line))
        label = ""


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def need_terminal(command: str) -> None:
    if not has_terminal():
        raise CannotDo(f"`{command}` is for the person, and needs a terminal. Run it in one of your own.")


def confirm(question: str) -> None:
    try:
        answer = input(f"\n{visible(question)} [y/N] ")
    except (EOFError, KeyboardInterrupt, UnicodeError):
        answer = ""
    if answer.strip().lower() not in ("y", "yes"):
        raise CannotDo("Nothing was changed.")


def seconds_of(duration: str) -> int:
    text = duration.strip().lower()
    if not re.fullmatch(f"(?:{AMOUNT})+", text):
        raise CannotDo(f"{duration!r} is no length of time. Write one as 30m, 1h or 7d.")
    return sum(int(number) * SECONDS_IN[unit[0]] for number, unit in re.findall(AMOUNT + "(?![a-z])", text))


def moment_of(logged: str) -> datetime:
    """In the person's time zone."""
    return datetime.fromisoformat(logged.replace("Z", "+00:00")).astimezone()
