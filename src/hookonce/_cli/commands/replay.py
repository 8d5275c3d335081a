from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from hookonce._check.whole_file import file_named_by
from hookonce._cli.completing import hook_names
from hookonce._cli.person import plain_errors, start_of
from hookonce._cli.report import Failure, json_option, print_json, print_line
from hookonce._generated.transcripts import FORMATS
from hookonce._person.decisions import is_meant
from hookonce._person.pausing import names_in
from hookonce._project import FILE_NAME, Hook, SetupError, load_hooks, project_of, read_file, user_folder
from hookonce._project.checker import hint_for
from hookonce._project.rule_books import rule_hooks
from hookonce._project.rule_checks import RuleChecker
from hookonce._replay import Past, Replay, Stop
from hookonce._state.decisions import time_text

MOST_EXAMPLES, LONGEST_EXAMPLE = 3, 100


@click.command()
@click.option("--since", metavar="TIME", help="Only conversations of the last 12h, 7d and so on, or since a date.")
@click.option(
    "--agent", "agents", multiple=True, metavar="ID", type=click.Choice(list(FORMATS)), help="Only this agent's."
)
@click.option("--here", is_flag=True, help="Only those that took place in this project.")
@click.option(
    "--rule",
    metavar="NAME",
    shell_complete=hook_names,
    help="Only this rule or hook, with all that it would have stopped.",
)
@json_option
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(
    since: str | None, agents: tuple[str, ...], here: bool, rule: str | None, as_json: bool, file: Path | None
) -> None:
    """See what your rules would have stopped in past conversations.

    It reads the agents' transcripts on this machine. Their calls and prompts are judged by your rules, and by guard,
    secrets and lock. No command and no other hook is run. To try a file of rules instead, name it as FILE.

    \b
    Examples:
      hookonce replay
      hookonce replay --here --since 30d
      hookonce replay rules/draft.toml
    """
    try:
        hooks = _hooks_in(file.absolute() if file else file_named_by([], Path.cwd()) or Path(FILE_NAME))
    except (SetupError, ValueError) as error:
        raise Failure(error) from None
    replay = Replay([hook for hook in hooks if hook.runs_untrusted], project_of(os.getcwd()))
    if not replay.hooks:
        raise Failure("There is nothing to try: no rule that blocks or asks, and no guard, secrets or lock.")
    names = [name for hook in replay.hooks for name, _ in names_in(hook)]
    if rule is not None and not any(is_meant(name, rule) for name in names):
        raise Failure(f"There is no rule {rule} to try. {hint_for(rule, names)}")
    with plain_errors():
        found = replay.find(agents or list(FORMATS), start_of(since) if since else 0, replay.project if here else None)
    console = Console(stderr=True)
    for past in track(found, "Reading", console=console, transient=True, disable=not console.is_terminal):
        replay.judge(past)
    by_rule: dict[str, list[Stop]] = defaultdict(list)
    for stop in (stop for stop in replay.stops if rule is None or is_meant(stop.rule, rule)):
        by_rule[stop.rule].append(stop)
    ranked = dict(sorted(by_rule.items(), key=lambda each: -len(each[1])))
    left_out = [hook.name for hook in hooks if not hook.runs_untrusted and hook.book is None]
    if as_json:
        counts = {"conversations": len(found), "calls": replay.calls, "prompts": replay.prompts}
        rules = {name: [_json_of(stop) for stop in stops] for name, stops in ranked.items()}
        print_json({**counts, "rules": rules, "notRun": left_out, "unread": replay.unread})
    else:
        _print(replay, found, ranked, left_out, None if rule else MOST_EXAMPLES)


def _hooks_in(path: Path) -> list[Hook]:
    folder = str(path.parent)
    if path.name == FILE_NAME and (file := load_hooks(folder, path.parent == Path(user_folder()))):
        return file.all_hooks
    rules = RuleChecker(str(path), read_file(str(path)) or b"").rule_file()
    return [Hook(name, table, folder, is_users=False) for name, table in rule_hooks(rules, is_local=False).items()]


def _json_of(stop: Stop) -> dict[str, object]:
    past = stop.past
    where = {"agent": past.conversation.agent, "transcript": past.conversation.path, "folder": past.folder}
    return {"action": stop.action, "call": stop.subject, "message": stop.message, **where, "time": time_text(past.time)}


def _print(
    replay: Replay, found: list[Past], by_rule: dict[str, list[Stop]], left_out: list[str], most: int | None
) -> None:
    for name, stops in by_rule.items():
        print_line(f"{name}: {len(stops):,}", "bold")
        examples = list({stop.subject: stop for stop in reversed(stops)}.values())
        examples.sort(key=lambda stop: -stop.past.time)
        for stop in examples[:most]:
            text = " ".join(stop.subject.split())
            text = text[:LONGEST_EXAMPLE] + "…" if most and len(text) > LONGEST_EXAMPLE else text
            print_line(f"  {time_text(stop.past.time)[:10]}  {stop.past.conversation.agent}  {stop.action}  {text}")
        if most and len(examples) > most:
            print_line(f"  For all of them: --rule {name}", "dim")
    if not found:
        print_line("No conversation was found.", "yellow")
    elif not by_rule:
        print_line("Nothing would have been stopped.", "green")
    print_line(f"Conversations: {len(found):,}. Calls: {replay.calls:,}. Prompts: {replay.prompts:,}.")
    if left_out:
        print_line(f"Not run, since they may have effects: {', '.join(left_out)}.", "dim")
    for why in replay.unread[:MOST_EXAMPLES]:
        print_line(f"Not judged: {why}.", "yellow")
    if len(replay.unread) > MOST_EXAMPLES:
        print_line(f"And {len(replay.unread) - MOST_EXAMPLES:,} more, which --json lists.", "yellow")
