"""`hookonce run`: any program as a hook. It starts at every event, so it reads its own few options."""

from __future__ import annotations

import os
import sys

from hookonce._core.outcome import REFUSALS
from hookonce._dispatch.children import hook_environment
from hookonce._dispatch.commands import with_interpreter
from hookonce._dispatch.programs import foreign_hook, outcome_of_program
from hookonce._dispatch.subject import Subject
from hookonce._process.hook import begin_exchange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

FORMS = ["event", "claude-code"]
POLICIES = ["approve", "block"]


class Options:
    def __init__(self, arguments: list[str]) -> None:
        """Raises ValueError."""
        given = {"--as": "event", "--on-error": "approve", "--timeout": "inf"}
        words = list(arguments)
        while words and words[0].startswith("-") and words[0] != "--":
            name, has_value, value = words.pop(0).partition("=")
            if name not in given:
                raise ValueError(f"there is no option {name}, only {', '.join(given)}")
            given[name] = value if has_value or not words else words.pop(0)
        self.command = words[1:] if words[:1] == ["--"] else words
        if not self.command:
            raise ValueError("name the hook's command after --")
        self.form = _one_of(FORMS, "--as", given["--as"])
        self.on_error = _one_of(POLICIES, "--on-error", given["--on-error"])
        self.timeout = None if given["--timeout"] == "inf" else _seconds(given["--timeout"])


def _one_of(choices: list[str], name: str, value: str) -> str:
    if value not in choices:
        raise ValueError(f"{name} takes {' or '.join(choices)}, not {value!r}")
    return value


def _seconds(value: str) -> float:
    if not value.replace(".", "", 1).isdecimal() or float(value) == 0:
        raise ValueError(f"--timeout takes a number of seconds above 0, not {value!r}")
    return float(value)


def run_adapted(arguments: list[str]) -> NoReturn:
    try:
        options = Options(arguments)
    except ValueError as error:
        if os.isatty(0):
            print(f"hookonce run: {error}. See hookonce run --help.", file=sys.stderr)
            raise SystemExit(2) from None
        # The policy may be the very option that is misspelt, and that must not switch a guard off.
        exchange = begin_exchange("block")
        exchange.exit(exchange.fail(f"hookonce run: {error}"))
    exchange = begin_exchange(options.on_error)
    allowed = exchange.event.deadline_ms
    exchange.set_deadline(options.timeout or (allowed and allowed / 1000))
    policy = {"label": options.command[0], "on_error": options.on_error}
    subject, argv = Subject(exchange.event._wire), with_interpreter(options.command)
    form = foreign_hook(options.form, subject) or options.form
    outcome = outcome_of_program(argv, form, policy, subject, hook_environment(None), None)
    refusals = [answer for answer in outcome["answers"] if answer["action"] in (*REFUSALS, "ask")]
    if outcome["error"] is not None and (options.on_error == "block" or not refusals):
        exchange.exit(exchange.fail(outcome["error"]))
    exchange.exit(exchange.answer(outcome["answers"][0]))
