"""The `hookonce` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"] and arguments[1:2] not in ([], ["-h"], ["--help"]):
        from hookonce._dispatch.adapter import run_program  # on the hook path, so without the command line's libraries

        run_program(arguments[1:])
    from hookonce._cli import command_line

    command_line(prog_name="hookonce", windows_expand_args=False)  # a hook's or an agent's `*` stays


if __name__ == "__main__":
    main()
