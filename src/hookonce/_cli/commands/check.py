"""`hookonce check`."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from hookonce import parse
from hookonce._cli.check_table import print_results
from hookonce._cli.report import Failure, json_option, print_json, print_line
from hookonce._core.offers import PORTABLE_ACTIONS
from hookonce._install.changes import Changes
from hookonce._install.places import scopes
from hookonce._install.sync import sync
from hookonce._json_text import from_json
from hookonce._project import SetupError, project_around
from hookonce.hooks import guard
from hookonce.testing import AGENTS, Hook, Result, Results

NEVER_HOOKS = ("git", "rm", "mv", "cp")
TITLES = {
    "shell": "If the agent is about to run: {}",
    "read": "If the agent is about to read: {}",
    "write": "If the agent is about to write: {}",
    "edit": "If the agent is about to edit: {}",
    "mcp": "If the agent is about to call: {}",
    "written": "If the agent has written: {}",
    "output": "If a command has printed: {}",
    "prompt": "If the person asks: {}",
    "start": "If a session starts",
    "stop": "If the agent has finished its reply",
    "payload": "Replaying {}",
}
PATH_EVENTS = ("read", "write", "edit", "written")
# For each option, the events that take it, and under which name.
GOES_WITH = {
    "content": {"write": "content", "edit": "new", "written": "content"},
    "old": {"edit": "old"},
    "input": {"mcp": "arguments"},
}
USUAL_EVENT = {"shell": "echo hello"}


@click.command(
    "check",
    context_settings={"allow_interspersed_args": False},
)
@click.option("--shell", metavar="CMD", help="The agent is about to run CMD. This is the default, with `echo hello`.")
@click.option("--read", type=click.Path(readable=False), help="The agent is about to read a file.")
@click.option("--write", type=click.Path(readable=False), help="The agent is about to write a file.")
@click.option("--edit", type=click.Path(readable=False), help="The agent is about to replace a text in a file.")
@click.option("--old", metavar="TEXT", help="What it replaces, with --edit.")
@click.option("--mcp", metavar="SERVER/TOOL", help="The agent is about to call an MCP tool.")
@click.option("--input", "given_input", metavar="JSON", help="That tool's arguments, with --mcp.")
@click.option("--written", type=click.Path(readable=False), help="The agent has written a file.")
@click.option("--content", metavar="TEXT", help="What it writes, with --write, --edit or --written.")
@click.option("--output", metavar="TEXT", help="A command has printed TEXT.")
@click.option("--prompt", metavar="TEXT", help="The person sends a prompt.")
@click.option("--start", is_flag=True, help="A session starts.")
@click.option("--stop", is_flag=True, help="The agent has finished its reply.")
@click.option("--payload", metavar="FILE", help="Replay a payload, or the lines of a trace. - is stdin.")
@click.option("--agent", "agents", multiple=True, type=click.Choice(AGENTS), metavar="ID", help="Only this agent.")
@click.option(
    "--expect",
    "expected",
    multiple=True,
    type=click.Choice(PORTABLE_ACTIONS),
    metavar="ACTION",
    help=f"Exit 1 if an agent would do otherwise, or the hook fails. One or more of: {', '.join(PORTABLE_ACTIONS)}.",
)
@click.option("--timeout", type=click.IntRange(1, 86400), default=30, metavar="S", help="Seconds for each run (30).")
@json_option
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1)
def command(
    words: tuple[str, ...],
    agents: tuple[str, ...],
    expected: tuple[str, ...],
    content: str | None,
    old: str | None,
    given_input: str | None,
    timeout: int,
    as_json: bool,
    **events: Any,
) -> None:
    """Try a call, and see what each agent would do.

    Your hooks really run, once for each agent, on the JSON that this agent would send. The command that you try is
    never run, and no agent is needed.

    By default it tries all of hookonce.toml. To try something else, name it as COMMAND: a script, a ready hook, any
    program, or another hookonce.toml.

    \b
    Examples:
      hookonce check --shell 'git push --force'
      hookonce check --mcp github/merge_pull_request --input '{"number": 1}'
      hookonce check --edit app.py --old 'a = 1' --content 'a = 2' -- guard.py
      hookonce check --read .env --expect block secrets
      hookonce check --stop --agent codex -- node hook.js
      tail -n 1 trace.jsonl | hookonce check --payload - -- guard.py
    """
    given = {kind: value for kind, value in events.items() if value not in (None, False)}
    if not given:
        _refuse_a_call_as_the_hook(words)
        given = USUAL_EVENT
    if len(given) > 1:
        raise click.UsageError(f"Give one event, not {' and '.join('--' + kind for kind in given)}.")
    ((kind, value),) = given.items()
    arguments = _arguments(kind, {"content": content, "old": old, "input": given_input})
    try:
        folder = "." if words else project_around(".") or "."
        hook = Hook(*words, agents=agents, timeout=timeout, cwd=folder)
        # A path is from the current folder, wherever the project's root is.
        subject = (
            os.path.abspath(value) if kind in PATH_EVENTS and not value.startswith("~") and folder != "." else value
        )
        results: Results = (
            _replay(hook, value)
            if kind == "payload"
            else getattr(hook, kind)(*[subject] * isinstance(value, str), **arguments)
        )
    except ValueError as error:
        raise Failure(error) from None
    except OSError as error:
        raise Failure(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None
    if not results:
        raise Failure(f"No payload of this kind is known for {', '.join(results.absent)}.")
    wrong = [result for result in results if expected and not result.does(*expected)]
    notes = [] if words else _unsynced(results)
    if as_json:
        print_json({"results": list(map(_as_json, results)), "absent": results.absent, "notes": notes, "ok": not wrong})
    else:
        print_results(TITLES[kind].format(value), results, expected)
        for note in notes:
            print_line(f"\n{note}", "yellow")
    if wrong and not as_json:
        print_line(f"\nExpected {' or '.join(expected)}: {len(wrong)} of {len(results)} differ.", "bold red")
    sys.exit(1 if wrong else 0)


def _refuse_a_call_as_the_hook(words: Sequence[str]) -> None:
    """Someone who forgets --shell would have their harmful command run, once for each agent."""
    if not words or "-c" in words:  # a script for a shell or for Python is meant as a hook
        return
    line = shlex.join(words)
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}, "cwd": os.getcwd()}
    if words[0] in NEVER_HOOKS or guard.handle(parse(call), {"--packs": ["all"], "--unknown": "approve"}):
        raise Failure(
            f"This would really run `{line}`, as your hook. To see what your hooks say to that command, run:\n"
            f"  hookonce check --shell {shlex.quote(line)}\n"
            "If it is your hook, name an event as well, such as --shell ls."
        )


def _unsynced(results: Results) -> list[str]:
    """The table tells what the file answers, and an agent without an entry never asks it."""
    scope = next(scope for scope in scopes() if scope.file.exists() or not scope.is_project)
    tried = [result.agent for result in results]
    try:
        drift = [text for agent, text in sync(Changes(scope)).drift if agent is None or agent.id in tried]
    except SetupError as error:
        drift = [str(error)]
    return [f"Agents may not do this yet: {drift[0]} Run: hookonce sync{scope.flag}"] if drift else []


def _arguments(kind: str, given: dict[str, str | None]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for option, value in given.items():
        if value is not None and kind not in GOES_WITH[option]:
            raise click.UsageError(f"--{option} goes with {' or '.join('--' + each for each in GOES_WITH[option])}.")
        if value is not None:
            arguments[GOES_WITH[option][kind]] = value
    if "arguments" in arguments:
        arguments["arguments"] = from_json(arguments["arguments"])
        if not isinstance(arguments["arguments"], dict):
            raise click.UsageError("""--input takes a JSON object, such as '{"number": 1}'.""")
    return arguments


def _replay(hook: Hook, name: str) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        # A pipe can be read only once.
        copy = Path(folder, "payload")
        with click.open_file(name, "rb") as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        try:
            return hook.replay(copy)
        except ValueError as error:
            raise Failure(f"Cannot replay {'stdin' if name == '-' else name}: {error}") from None


def _as_json(result: Result) -> dict[str, Any]:
    names = ["action", "asked", "form", "message", "input", "context", "output", "notice", "error", "warnings"]
    return {
        "agent": result.agent,
        "event": result.event.event,
        "nativeEvent": result.event.native_event,
        **{name: getattr(result, name) for name in [*names, "stdout", "stderr"]},
        "decidedBy": result.decided_by,
        "exitCode": result.exit_code,
        "durationMs": round(result.seconds * 1000, 1),
    }
