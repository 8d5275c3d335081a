"""A ready hook's command line. argparse would take longer to import than the hook takes to run.

A hook declares its options as a dict of defaults, and each default says what the option takes: False is a
switch, a number or a text is one value, and a list collects values. It may also define `validate(options)`, which
raises ValueError, so that the checks of hookonce.toml refuse what would fail at every event.
"""

from __future__ import annotations

import os
import sys

from hookonce import run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn

    from hookonce import Answer, HookEvent, OnError

    Options = dict[str, Any]


def read_options(words: Sequence[str], defaults: Options) -> Options:
    """Each option's value, by its name with the dashes. Raises ValueError for what does not fit."""
    options = dict(defaults)
    rest = iter(words)
    for word in rest:
        name, equals, attached = word.partition("=")
        if name not in defaults:
            raise ValueError(f"{name!r} is no option; use one of: {', '.join(defaults) or '(none)'}")
        default = defaults[name]
        if default is False:
            if equals:
                raise ValueError(f"{name} takes no value")
            options[name] = True
            continue
        value = attached if equals else next(rest, None)
        if value is None or (not equals and value in defaults):
            raise ValueError(f"{name} needs a value")
        if isinstance(default, list):
            options[name] = [*options[name], value]
        elif not isinstance(default, int):
            options[name] = value
        elif value.isascii() and value.isdigit():
            options[name] = int(value)
        else:
            raise ValueError(f"{name} takes a whole number, not {value!r}")
    return options


def run_with_options(
    handler: Callable[[HookEvent, Options], Answer | None], defaults: Options, usage: str | None, on_error: OnError
) -> NoReturn:
    """As `run`. The options are read inside the handler, so that `on_error` covers a wrong one."""
    words = sys.argv[1:]
    # Under an agent, help on stdout would pass every call.
    if words[-1:] in (["-h"], ["--help"]) and "HOOKONCE_CALLER" not in os.environ:
        print((usage or "").strip())
        sys.exit(0)
    run(lambda event: handler(event, read_options(words, defaults)), on_error)
