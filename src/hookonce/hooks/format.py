"""Format each file of the project that the agent has written, and tell the model if that changed it or failed.

Usage: python -m hookonce.hooks.format [OPTIONS]

  --with PATTERN=COMMAND  a formatter, such as '*.py=black -q'. It gets the file's path as its last argument
  --skip PATTERN          files to leave alone, as in .gitignore

Without --with, it uses the one that the file's package has chosen: ruff, black, biome, prettier, gofmt or rustfmt.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from hookonce import approve, block, context, paths
from hookonce._process.lookup import which
from hookonce.hooks._formatter_choice import Choices
from hookonce.hooks._formatters import FORMATTERS, CannotFormat, Job
from hookonce.hooks._options import run_with_options
from hookonce.hooks._project_files import ignored_by_git
from hookonce.hooks._system import LONGEST_OUTPUT, deadline, project_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--with": [], "--skip": []}
MOST_NAMED = 20


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event != "tool:after" or event.error or event.tool not in ("write_file", "edit_file"):
        return None
    end = deadline()
    changed, failures, problems = [], [], []
    for root, files in _files_by_root(event, options["--skip"]).items():
        jobs = _given_jobs(files, root, options["--with"], end) if options["--with"] else _chosen_jobs(files, root, end)
        for job in jobs:
            before = {path: Path(path).read_bytes() for path in job.files}
            try:
                FORMATTERS.get(job.formatter, Job.run_on_each)(job)
            except CannotFormat as cause:
                problems.append((str(cause), job.unfinished))
            failures += job.failures
            changed += [path for path in job.files if Path(path).read_bytes() != before[path]]
    remark = f"A hook has formatted {_named(changed)}. Read it again before you edit it." if changed else None
    notice = _notice(problems)
    if failures:
        return block(_first_of(failures), context=remark, notice=notice)
    if remark and event.can("context"):
        return context(remark, notice=notice)
    return approve(notice=notice) if notice else None


def validate(options: Options) -> None:
    for rule in options["--with"]:
        paths.Patterns(_parts(rule)[0], ".")
    paths.Patterns(options["--skip"], ".")


def _parts(rule: str) -> tuple[list[str], list[str]]:
    patterns, _, command = rule.partition("=")
    if not patterns.strip() or not command.strip():
        raise ValueError(f"--with takes PATTERN=COMMAND, such as '*.py=black -q', not {rule!r}")
    return patterns.split(), shlex.split(command.replace(os.sep, "/"))


def _files_by_root(event: HookEvent, skip: list[str]) -> dict[str, list[str]]:
    """An agent may write into any worktree of the project, wherever its session is."""
    root = paths.project_root(event)
    # The longest first, since a worktree may lie in the main checkout.
    roots = sorted([paths.resolve(root), *paths.other_roots(root)], key=len, reverse=True)
    skipped = {each: paths.Patterns(skip, each) for each in roots}
    files: dict[str, list[str]] = {}
    for real, written in {paths.resolve(path): path for path in event.paths if os.path.isfile(path)}.items():
        own = next((each for each in roots if Path(real).is_relative_to(each)), None)
        if own and not skipped[own].matches(written):
            files.setdefault(own, []).append(real)
    return files


def _given_jobs(files: list[str], root: str, rules: list[str], end: float | None) -> list[Job]:
    jobs = []
    for patterns, (name, *arguments) in map(_parts, rules):
        wanted = set(filter(paths.Patterns(patterns, root).matches, files))
        if not wanted:
            continue
        program = which(os.path.join(root, name) if "/" in name else name, project_path(root))
        if program is None:
            raise FileNotFoundError(f"the formatter {name} is not installed")
        jobs.append(Job(program, root, root, [path for path in files if path in wanted], end, arguments))
        files = [path for path in files if path not in wanted]
    return jobs


def _chosen_jobs(files: list[str], root: str, end: float | None) -> list[Job]:
    choices = Choices(root)
    chosen = {path: choice for path in files if (choice := choices.of(path))}
    ignored = ignored_by_git(list(chosen), end)
    groups: dict[tuple[str, str], list[str]] = {}
    for path, choice in chosen.items():
        if path not in ignored:
            groups.setdefault(choice, []).append(path)
    return [Job(formatter, folder, root, own, end) for (formatter, folder), own in groups.items()]


def _named(files: list[str]) -> str:
    more = len(files) - MOST_NAMED
    return ", ".join(files[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _notice(problems: list[tuple[str, list[str]]]) -> str | None:
    by_cause: dict[str, list[str]] = {}
    for cause, files in problems:
        by_cause.setdefault(cause, []).extend(files)
    return "\n".join(f"Not formatted: {_named(files)}. {cause}" for cause, files in by_cause.items()) or None


def _first_of(failures: list[str]) -> str:
    text = failures[0]
    for shown, failure in enumerate(failures[1:], 1):
        if len(text) + len(failure) > LONGEST_OUTPUT:
            return f"{text}\n(And {len(failures) - shown:,} more failures.)"
        text += "\n" + failure
    return text


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
