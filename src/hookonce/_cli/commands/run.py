"""The help of `hookonce run`. The command itself starts without click: see `hookonce.__main__`."""

from __future__ import annotations

import click

from hookonce._dispatch.adapter import FORMS, POLICIES


@click.command("run", no_args_is_help=True)
@click.option("--as", type=click.Choice(FORMS), default=FORMS[0], show_default=True, help="What COMMAND expects.")
@click.option("--timeout", metavar="S", help="Seconds until --on-error applies. At a gate, the agent's own limit.")
@click.option(
    "--on-error",
    type=click.Choice(POLICIES),
    default=POLICIES[0],
    show_default=True,
    help="What a missing, failing, slow or garbled COMMAND means.",
)
@click.argument("command", nargs=-1, required=True)
def command(**_: object) -> None:
    """Use any program as a hook, with no SDK.

    COMMAND gets the normalized event as JSON on stdin. It prints an answer as JSON, prints nothing to approve,
    or exits 2 with a reason on stderr to block. With --as claude-code it gets Claude Code's payload, and
    answers as it would there.

    \b
    Examples:
      hookonce install -- hookonce run -- ./guard.sh
      hookonce install --tool bash -- hookonce run --as claude-code -- .claude/hooks/guard.sh
    """
    raise click.UsageError("run must be the first argument.")
