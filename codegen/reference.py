"""The manual's pages that come from the code: the commands, and the packs' rules."""

from __future__ import annotations

import inspect
import textwrap
from pathlib import Path

import click

from codegen.__main__ import main
from codegen.docs import HEAD, markdown_table
from hookonce._cli import COMMANDS, command_line
from hookonce._project.packs import written_packs

EXAMPLES = "\b\nExamples:\n"


def generated_files(root: Path) -> dict[str, str]:
    return {"docs/generated/commands.md": _commands_page(), "docs/generated/pack-rules.md": _packs_page()}


def _commands_page() -> str:
    parts = [HEAD, "# Commands", "`hookonce COMMAND --help` prints the same."]
    for title, names in COMMANDS.items():
        parts += [f"## {title}", *(part for name in names for part in _command(name))]
    return "\n\n".join(parts) + "\n"


def _command(name: str) -> list[str]:
    command = command_line.get_command(click.Context(command_line), name)
    assert command is not None
    about, examples = inspect.cleandoc(command.help or "").split(EXAMPLES)
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    rows = [[_cell(f"`{_usage(option)}`"), _cell(option.help or "")] for option in options]
    table = [markdown_table(["Option", "Meaning"], rows)] if rows else []
    return [f"### hookonce {name}", about.strip(), f"```bash\n{textwrap.dedent(examples).strip()}\n```", *table]


def _usage(option: click.Option) -> str:
    is_choice = isinstance(option.type, click.Choice)
    value = option.metavar or (" or ".join(getattr(option.type, "choices", [])) if is_choice else "PATH")
    return ", ".join(option.opts) + ("" if option.is_flag else f" {value}")


def _packs_page() -> str:
    parts = [
        HEAD,
        "# The packs' rules",
        "Name one of these in `skip` or `block` of `guard`. [Packs](../packs.md) says how.",
    ]
    for pack, rules in written_packs().items():
        rows = [[f"`{rule['name']}`", _cell(rule["says"])] for rule in rules]
        parts += [f"## {pack}", markdown_table(["Rule", "What it tells the agent"], rows)]
    return "\n\n".join(parts) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    main(generated_files)
