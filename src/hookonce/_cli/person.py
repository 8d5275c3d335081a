"""What the commands around the decision log share: their errors, and the filters."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from datetime import datetime

import click

from hookonce._cli.completing import hook_names
from hookonce._cli.report import Failure
from hookonce._generated.catalog import AGENTS
from hookonce._person.decisions import Record, is_meant
from hookonce._person.log_lines import records
from hookonce._person.terminal import CannotDo, seconds_of, visible
from hookonce._project import project_of
from hookonce._state.decisions import time_text

FILTERS = [
    click.option("--since", metavar="TIME", help="Only the last 30m, 12h, 7d and so on, or since a date: 2027-01-31."),
    click.option(
        "--agent", metavar="ID", type=click.Choice([*AGENTS, "unknown"], case_sensitive=False), help="Only this agent."
    ),
    click.option("--rule", metavar="NAME", shell_complete=hook_names, help="Only this rule or hook."),
    click.option(
        "--project", metavar="[FOLDER]", is_flag=False, flag_value=".", help="Only this project, or the one you are in."
    ),
]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (CannotDo, OSError) as error:
        raise Failure(visible(error)) from None


def filter_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(FILTERS):
        function = option(function)
    return function


def filtered(since: str | None, agent: str | None, rule: str | None, project: str | None) -> Iterator[Record]:
    """The newest first."""
    # A project that is gone has no root to find.
    root = project and (project_of(project) if os.path.exists(project) else os.path.realpath(project))
    for record in records(since=time_text(start_of(since)) if since else ""):
        has_rule = rule is None or any(is_meant(cause.get("name", ""), rule) for cause in record.get("by", []))
        if agent in (None, record.get("agent")) and root in (None, record.get("project")) and has_rule:
            yield record


def start_of(since: str) -> float:
    try:
        start = datetime.fromisoformat(since.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError, OSError):
        start = time.time() - seconds_of(since)
    return max(start, 0)
