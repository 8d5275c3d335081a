"""The command line. Each module in `commands` defines one `command`, and is imported only when it is needed."""

from __future__ import annotations

import codecs
import difflib
import importlib
import io
import sys

import click

IN_ASCII = {"→": ">", "✗": "x", "…": "~"}
COMMANDS = {
    "Set up": ["init", "sync", "add", "import", "install", "uninstall"],
    "Try the hooks": ["check", "test", "replay", "doctor"],
    "See what happened": ["why", "log", "report", "trace"],
    "Let a call through": ["allow", "pause", "resume"],
    "Look up": ["list", "agents", "schema"],
    "More": ["trust", "launch", "bundle", "run", "completion"],
}
EXAMPLES = """\b
Examples:
  hookonce init
  hookonce check --shell 'git push --force'
  hookonce why

For a command's options: hookonce COMMAND --help"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            for nearest in difflib.get_close_matches(args[0].lower(), names, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {nearest!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, names in COMMANDS.items():
            commands = [(name, command) for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), each.get_short_help_str(200)) for name, each in commands])


@click.group(
    cls=_Commands, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="hookonce")
def command_line() -> None:
    """One file of hooks and rules for all your coding agents.

    To guard a project, run `hookonce init` in it.
    """
    # A pipe on Windows has no arrows, and any stream may lack a letter of the user's.
    codecs.register_error("hookonce", _in_ascii)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="hookonce")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return IN_ASCII.get(letter, "?"), error.start + 1
