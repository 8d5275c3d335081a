"""`hookonce run`: any program as a hook. It starts at every event, so it reads its own few options."""

from __future__ import annotations

import os
import sys

from hookonce._process.child import BLOCKING_EXIT, ChildError, run_child
from hookonce._process.hook import begin_exchange
from hookonce._sdk.json_text import SPACE, from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hookonce._sdk.event import HookEvent
    from hookonce._sdk.json_text import Json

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


def run_program(arguments: list[str]) -> NoReturn:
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
    # The one line of the trace is ours.
    env = {name: value for name, value in os.environ.items() if name != "HOOKONCE_TRACE"}
    try:
        if options.form == "claude-code":
            from hookonce._dispatch.claude_answers import answer_of_claude_hook

            answer = answer_of_claude_hook(options.command, exchange.event, env)
        else:
            answer = _answer_of_program(options.command, exchange.event, env)
    except ChildError as error:
        exchange.exit(exchange.fail(str(error)))
    exchange.exit(exchange.answer(answer))


def _answer_of_program(command: list[str], event: HookEvent, env: dict[str, str]) -> Json:
    done = run_child(command, to_json(event._wire) + "\n", env)
    if done.code == BLOCKING_EXIT:
        return {"action": "block", "message": done.stderr.strip(SPACE)}
    done.pass_on_stderr()
    if done.code != 0:
        raise done.failure()
    if not done.stdout.strip(SPACE):
        return {"action": "approve"}
    answer = from_json(done.stdout)
    if answer is None:
        raise done.garbled()
    return answer
