"""The person's commands through a launcher, for those who have no hookonce installed."""

from __future__ import annotations

import argparse
import io
import sys

from hookonce._person.allowing import allow
from hookonce._person.explaining import why
from hookonce._person.pausing import pause, resume
from hookonce._person.terminal import CannotDo, visible
from hookonce._project import typed_command


def run_command(words: list[str], launchers_folder: str) -> int:
    """Gives the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        given = _parser().parse_args(words)
        if given.command == "allow":
            allow(given.id)
        elif given.command == "pause":
            pause(given.name, given.duration)
        elif given.command == "resume":
            resume(given.name)
        else:
            why(given.id, lambda arguments: typed_command(launchers_folder, arguments))
    except SystemExit as end:
        return 2 if end.code else 0
    except (CannotDo, OSError, KeyboardInterrupt) as error:
        print(visible(error), file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="run")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("allow", description="Let one refused call through, once.").add_argument("id")
    commands.add_parser("why", description="Explain a decision, or the last refusal.").add_argument("id", nargs="?")
    commands.add_parser("resume", description="End a pause.").add_argument("name", nargs="?")
    pausing = commands.add_parser("pause", description="Switch a hook or a rule off, or all of them.")
    pausing.add_argument("name", nargs="?")
    pausing.add_argument("--for", dest="duration", required=True, metavar="TIME", help="such as 30m or 1h")
    return parser
