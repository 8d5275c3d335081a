"""The values of a word that has more of them than `Word.values` gives."""

from __future__ import annotations

from hookonce.shell._limits import STEPS_PER_WORD, Budget, Unreadable
from hookonce.shell._model import Gap, Word


class Numbers(Gap):
    """One of too many numbers, as in `{1..1000}`. None of them is an option, a command or a way out of a folder."""


def has_numbers(word: Word) -> bool:
    return any(isinstance(part, Numbers) for part in word.parts)


def with_number(word: Word, number: str) -> Word:
    return Word(*[number if isinstance(part, Numbers) else part for part in word.parts])


def has_choices(word: Word) -> bool:
    return any(gap.choices for gap in word.gaps)


def has_too_many_values(word: Word) -> bool:
    return has_choices(word) and any(map(has_choices, word.values()))


def every_value(word: Word, budget: Budget) -> list[Word]:
    """As `word.values()`, but with only the budget for a limit."""
    values = word.values()
    if not any(map(has_choices, values)):
        return values
    done, waiting = [], [_with_numbers(value, budget) for value in reversed(values)]
    while waiting:
        value = waiting.pop()
        gap = next((each for each in value.gaps if each.choices), None)
        if gap is None:
            done.append(value)
            continue
        budget.spend(len(gap.choices) * (STEPS_PER_WORD + len(value)) + sum(map(len, gap.choices)))
        index = value.parts.index(gap)
        waiting += [Word(*value.parts[:index], each, *value.parts[index + 1 :]) for each in reversed(gap.choices)]
    return done


def _with_numbers(word: Word, budget: Budget) -> Word:
    budget.spend(sum(len(gap.choices) for gap in word.gaps))
    counters = {gap for gap in word.gaps if gap.choices and all(map(str.isdecimal, gap.choices))}
    return Word(*[Numbers(part.text) if isinstance(part, Gap) and part in counters else part for part in word.parts])


class Allowance:
    """The work that a hook may spend on one call beyond reading it. Once it is used up, the call is not fully known."""

    def __init__(self) -> None:
        self._budget = Budget(0)
        self.is_used_up = False

    def grow(self, size: int) -> None:
        """For one more script, of this length."""
        self._budget.grow(size)

    def give_up(self) -> None:
        self.is_used_up = True

    def covers(self, steps: int) -> bool:
        try:
            self._budget.spend(steps)
        except Unreadable:
            self.give_up()
            return False
        return True

    def values_of(self, word: Word) -> list[Word]:
        try:
            return every_value(word, self._budget)
        except Unreadable:
            self.give_up()
            return [word]
