from __future__ import annotations

import click
from click.shell_completion import get_completion_class

SHELLS = [shell for shell in ("bash", "zsh", "fish", "powershell") if get_completion_class(shell)]


@click.command()
@click.argument("shell", type=click.Choice(SHELLS, case_sensitive=False))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a script that makes Tab complete hookonce's commands.

    Add the line for your shell to its start-up file.

    \b
    Examples:
      eval "$(hookonce completion bash)"    # in ~/.bashrc
      eval "$(hookonce completion zsh)"     # in ~/.zshrc, after compinit
      hookonce completion fish | source     # in ~/.config/fish/config.fish
    """
    kind = get_completion_class(shell)
    assert kind is not None
    click.echo(kind(context.find_root().command, {}, "hookonce", "_HOOKONCE_COMPLETE").source())
