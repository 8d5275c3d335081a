"""Format each file of the project that the agent has written, and tell the model if that changed it or failed.

Usage: python -m hookonce.hooks.format [OPTIONS]

  --with PATTERN=COMMAND  a formatter, such as '*.py=black -q'. It gets the file's path as its last argument
  --skip PATTERN          files to leave alone, as in .gitignore

Without --with, it uses the first that is installed of: ruff, black, biome, prettier, gofmt, rustfmt.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from hookonce import block, context, paths
from hookonce.hooks._options import run_with_options
from hookonce.hooks._system import deadline, project_path, run_program, which

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--with": [], "--skip": []}
WEB = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.css"
USUAL = [
    "*.py *.pyi=ruff format --quiet --force-exclude",
    "*.py *.pyi=black --quiet",
    f"{WEB}=biome format --write --no-errors-on-unmatched",
    f"{WEB} *.scss *.html *.vue *.md *.yaml *.yml=prettier --write",
    "*.go=gofmt -w",
    "*.rs=rustfmt --edition 2021",
]


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event != "tool:after" or event.error or event.tool not in ("write_file", "edit_file"):
        return None
    root, end = paths.project_root(event), deadline()
    left_alone = [file.path for file in paths.outside(event) + paths.matching(event, options["--skip"])]
    changed, failures = [], []
    for path in dict.fromkeys(event.paths):
        command = _formatter(path, root, options) if path not in left_alone and os.path.isfile(path) else None
        if command:
            before = Path(path).read_bytes()
            succeeded, output = run_program([*command, path], root, end)
            if not succeeded:
                failures.append(f"{Path(command[0]).name} could not format {path}:\n{output}")
            elif Path(path).read_bytes() != before:
                changed.append(path)
    remark = f"A hook has formatted {', '.join(changed)}. Read it again before you edit it." if changed else None
    if failures:
        return block("\n".join(failures), context=remark)
    return context(remark) if remark and event.can("context") else None


def validate(options: Options) -> None:
    for rule in options["--with"]:
        paths.Patterns(_parts(rule)[0], ".")
    paths.Patterns(options["--skip"], ".")


def _parts(rule: str) -> tuple[list[str], list[str]]:
    patterns, _, command = rule.partition("=")
    if not patterns.strip() or not command.strip():
        raise ValueError(f"--with takes PATTERN=COMMAND, such as '*.py=black -q', not {rule!r}")
    return patterns.split(), shlex.split(command.replace(os.sep, "/"))


def _formatter(path: str, root: str, options: Options) -> list[str] | None:
    for patterns, (name, *arguments) in map(_parts, options["--with"] or USUAL):
        if paths.Patterns(patterns, root).matches(path):
            program = which(os.path.join(root, name) if "/" in name else name, project_path(root))
            if program:
                return [program, *arguments]
            if options["--with"]:
                raise FileNotFoundError(f"the formatter {name} is not installed")
    return None


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
