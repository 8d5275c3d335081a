"""What Tab offers for the arguments that depend on the project or on the log."""

from __future__ import annotations

import contextlib
import itertools

import click
from click.shell_completion import CompletionItem

from hookonce._person.decisions import refusals_in, subject_of
from hookonce._person.log_lines import records
from hookonce._person.pausing import names_in
from hookonce._person.terminal import visible
from hookonce._project import SetupError, load_hooks, project_of, user_folder

MOST_DECISIONS = 20
LONGEST_HINT = 60


def refusal_ids(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """This project's latest, each with its call."""
    project = project_of(".")
    own = (x for x in records(typed) if x["project"] == project and x["id"].startswith(typed) and refusals_in(x))
    try:
        found = list(itertools.islice(own, MOST_DECISIONS))
    except OSError:
        return []
    return [CompletionItem(visible(each["id"]), help=visible(subject_of(each)[:LONGEST_HINT])) for each in found]


def hook_names(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Of the hooks and rules that apply here."""
    names = []
    for folder, is_users in ((project_of("."), False), (user_folder(), True)):
        with contextlib.suppress(SetupError):
            file = load_hooks(folder, is_users)
            names += [name for hook in (file.all_hooks if file else []) for name, _ in names_in(hook)]
    return [name for name in dict.fromkeys(names) if name.startswith(typed)]
