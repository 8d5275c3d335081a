"""The `hookonce` command."""

import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"] and arguments[1:2] not in ([], ["-h"], ["--help"]):
        from hookonce._dispatch.adapter import run_adapted  # on the hook path, so without the command line's libraries

        run_adapted(arguments[1:])
    _leave_a_projects_runtime()
    from hookonce._cli import command_line

    command_line(prog_name="hookonce", windows_expand_args=False)  # a hook's or an agent's `*` stays


def _leave_a_projects_runtime() -> None:
    """A hook's children import hookonce from it, and it has no command line. The installed hookonce has."""
    package = os.path.dirname(__file__)
    if not os.path.isdir(os.path.join(package, "_cli")):
        sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(package)]
        for name in [name for name in sys.modules if name.partition(".")[0] == "hookonce"]:
            del sys.modules[name]


if __name__ == "__main__":
    main()
