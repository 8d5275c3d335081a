"""The help of `hookonce run`. The command itself starts without click: see `hookonce.__main__`."""

from __future__ import annotations

import click

from hookonce._dispatch.adapter import FORMS, POLICIES


@click.command("run", no_args_is_help=True)
@click.option("--as", type=click.Choice(FORMS), default=FORMS[0], show_default=True, help="What COMMAND expects.")
@click.option(
    "--timeout", metavar="S", help="Seconds until --on-error applies. Before a tool, the agent's limit by default."
)
@click.option(
    "--on-error",
    type=click.Choice(POLICIES),
    default=POLICIES[0],
    show_default=True,
    help="What a missing, failing, slow or garbled COMMAND means.",
)
@click.argument("command", nargs=-1, required=True)
def command(**_: object) -> None:
    """Run any program as a hook, outside hookonce.toml.

    COMMAND gets the event as JSON on stdin. To approve, it prints nothing. To block, it exits with 2 and a reason on
    stderr. For any other answer, it prints JSON. With --as claude-code, it gets Claude Code's JSON and answers as it
    would there.

    \b
    Examples:
      hookonce install -- hookonce run -- ./guard.sh
      hookonce install --tool bash -- hookonce run --as claude-code -- .claude/hooks/guard.sh
    """
    raise click.UsageError("run must be the first argument.")
