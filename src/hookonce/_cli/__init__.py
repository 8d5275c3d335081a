"""The command line. Each module in `commands` defines one `command`, and is imported only when it is needed."""

from __future__ import annotations

import codecs
import importlib
import io
import pkgutil
import sys

import click

from hookonce._cli import commands

IN_ASCII = {"→": ">", "✗": "x", "…": "~"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hookonce")
def command_line() -> None:
    """Write a coding-agent hook once. It does the same thing under every agent.

    \b
    Examples:
      hookonce init
      hookonce check --shell 'git push --force'
      hookonce doctor
    """
    # A pipe on Windows has no arrows, and any stream may lack a letter of the user's.
    codecs.register_error("hookonce", _in_ascii)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="hookonce")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return IN_ASCII.get(letter, "?"), error.start + 1
