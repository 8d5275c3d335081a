"""The `hookonce` command."""

from __future__ import annotations


def main() -> None:
    from hookonce._cli import command_line

    command_line(prog_name="hookonce")


if __name__ == "__main__":
    main()
