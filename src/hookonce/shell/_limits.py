"""The limits that keep reading linear in time and shallow in stack, whatever the text."""

from __future__ import annotations

DEEPEST = 48
STEPS_TO_START = 400_000
STEPS_PER_CHARACTER = 60
STEPS_PER_WORD = 10
TOO_DEEP, TOO_MUCH = "it is nested too deeply", "it expands to too much"
LIMITS = (TOO_DEEP, TOO_MUCH)
SYNTAX_ERROR = "it has a syntax error"


class Unreadable(Exception):
    """The text cannot be followed from here on. The message says why."""


class BadSyntax(Unreadable):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{SYNTAX_ERROR}: {problem}")


class Budget:
    """Work that is not a single pass over the text is paid for with `spend`. `with budget:` goes one level deeper."""

    def __init__(self, size: int) -> None:
        self._steps = STEPS_TO_START + STEPS_PER_CHARACTER * size
        self._depth = 0

    def grow(self, size: int) -> None:
        self._steps += STEPS_PER_CHARACTER * size

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise Unreadable(TOO_MUCH)

    def __enter__(self) -> None:
        if self._depth == DEEPEST:
            raise Unreadable(TOO_DEEP)
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
