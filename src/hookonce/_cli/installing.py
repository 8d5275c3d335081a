"""What the commands that change files share: their arguments, making the changes, and the report."""

from __future__ import annotations

import difflib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from hookonce._cli.report import Failure, json_option, print_error, print_line
from hookonce._generated.catalog import AGENTS, EVENTS
from hookonce._install.changes import Changes
from hookonce._install.journal import finish_killed_changes
from hookonce._install.places import Scope, scopes, shown
from hookonce._install.plan import Outcome, Report
from hookonce._process.lookup import which
from hookonce._project import SetupError
from hookonce._project.keys import ANY_OTHER_HOOK, LONGEST_TIMEOUT, MAIN_EVENTS
from hookonce._state.lock import locked
from hookonce.hooks._catalog import READY

NO_AGENT = (
    "No agent was found on this machine. Name those that you use, as in: --agent claude-code --agent codex\n"
    f"The IDs are: {', '.join(AGENTS)}."
)
STYLES = {"skipped": "yellow", "unchanged": "dim"}


def agent_option(about: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choice = click.Choice(list(AGENTS))
    return click.option(
        "--agent", "agents", multiple=True, metavar="ID", type=choice, help=f"{about} `hookonce agents` lists the IDs."
    )


OPTIONS = [
    agent_option("Only for this agent, even if it is not installed. Repeat it for several."),
    click.option(
        "--on", "events", multiple=True, metavar="EVENT", type=click.Choice([*EVENTS, "all"]),
        help=f"Run it at this event, or at `all`. Repeat it for several. Default: {', '.join(MAIN_EVENTS)}.",
    ),
    click.option("--tool", "tools", multiple=True, metavar="NAME", help="Only calls of this tool, such as bash."),
    click.option("--user", is_flag=True, help="Change your own file, which is for all your projects."),
    click.option(
        "--timeout", type=click.IntRange(1, LONGEST_TIMEOUT), metavar="S",
        help=f"Seconds until --on-error applies. Default: {ANY_OTHER_HOOK.timeout}.",
    ),
    click.option(
        "--on-error", type=click.Choice(["approve", "block"]),
        help="What happens to a tool call if the hook is missing, crashes or times out. Default: approve.",
    ),
    click.option("--dry-run", is_flag=True, help="Show the changes, and make none."),
    json_option,
    click.argument("words", nargs=-1, required=True, metavar="(-- COMMAND... | NAME [-- OPTIONS...])"),
]  # fmt: skip


class HookCommand(click.Command):
    """Notes how many words follow `--`, where a program comes before the ready hook of its name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["after_dashes"] = len(args) - args.index("--") - 1 if "--" in args else 0
        return super().parse_args(ctx, args)


def hook_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        function = option(function)
    return function


def ready_name(words: Sequence[str]) -> str | None:
    is_before_dashes = len(words) > click.get_current_context().meta["after_dashes"]
    is_program = not is_before_dashes and (os.path.isfile(words[0]) or which(words[0]))
    return words[0] if words[0] in READY and not is_program else None


def chosen_events(events: Sequence[str]) -> list[str]:
    return [event for event in EVENTS if event in events or "all" in events]


def chosen_scope(user: bool) -> Scope:
    scope = scopes()[-1 if user else 0]
    if not user and not scope.is_project:
        raise Failure("This is your home folder, not a project. Change into one, or pass --user.")
    return scope


def carry_out(scope: Scope, plan: Callable[[Changes], Report], dry_run: bool) -> tuple[Report, Changes]:
    try:
        with locked(str(scope.root)):
            if not dry_run:
                finish_killed_changes(scope.root)
            changes = Changes(scope)
            report = plan(changes)
            if not dry_run:
                changes.commit()
    except (SetupError, OSError) as error:
        print_error(f"Error: {error}\nNo file was changed.")
        sys.exit(1)
    return report, changes


def json_report(name: str | None, outcomes: list[Outcome], changes: Changes, dry_run: bool) -> dict[str, Any]:
    return {
        **({} if name is None else {"name": name}),
        "scope": changes.scope.name,
        "root": str(changes.scope.root),
        "dryRun": dry_run,
        "agents": [
            {"agent": each.agent.id, "status": each.status, "file": each.file, "notes": each.notes, "steps": each.steps}
            for each in outcomes
        ],
        "files": [str(path) for path in changes.changed()],
    }


def print_outcomes(outcomes: list[Outcome], changes: Changes, dry_run: bool) -> None:
    for outcome in outcomes:
        status = f"would be {outcome.status}" if dry_run else outcome.status
        where = f" ({outcome.file})" if outcome.file else ""
        print_line(f"{outcome.agent.name}: {status}{where}", STYLES.get(outcome.status, "green"))
        for note in outcome.notes:
            print_line(f"  {note}")
        for step in outcome.steps:
            print_line(f"  To do: {step}", "bold")
    if dry_run:
        for path, (before, after) in changes.changed().items():
            for line in _difference(path, changes.scope, before, after):
                print_line(line, {"+": "green", "-": "red"}.get(line[:1], ""))
        print_line("\nThis was a dry run: no file was changed.")


def _difference(path: Path, scope: Scope, before: bytes | None, after: bytes | None) -> Iterator[str]:
    yield f"\n{shown(path, scope)}{' (new)' if before is None else ' (deleted)' if after is None else ''}"
    if after is not None and path.suffix in (".json", ".toml", ".yaml"):
        old, new = ((content or b"").decode(errors="replace").expandtabs(4).splitlines() for content in (before, after))
        yield from list(difflib.unified_diff(old, new, lineterm="", n=0))[2:]
