"""Running a formatter on some files, so that it does to them what it would do in a run over the whole project."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path

from hookonce._process.lookup import which
from hookonce.hooks._system import end_of_output, project_path, run_to_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from hookonce._process.finished import Finished

LONGEST_ARGUMENTS = 6000  # cmd.exe takes a line of 8,191 characters
OUT_OF_TIME = "The hook's time ran out."


class CannotFormat(Exception):
    """Through no fault of the files, so the person is told, and not the model."""


class Job:
    """Files for one formatter, which runs in `folder`. `arguments` are those that the user gave it."""

    def __init__(
        self, formatter: str, folder: str, root: str, files: list[str], end: float | None, arguments: Sequence[str] = ()
    ) -> None:
        self.formatter = formatter
        self.folder = folder
        self.files = files
        self.failures: list[str] = []
        self._arguments = arguments
        self._search_path = project_path(root, folder)
        self._end = end
        self._finished = 0

    @property
    def unfinished(self) -> list[str]:
        return self.files[self._finished :]

    def batches(self, room: int = LONGEST_ARGUMENTS) -> Iterator[list[str]]:
        """As many files as fit into `room` characters, and at least one."""
        batch: list[str] = []
        length = 0
        for path in self.files:
            if batch and length + len(path) > room:
                yield batch
                self._finished += len(batch)
                batch, length = [], 0
            batch.append(path)
            length += len(path) + len(' ""')
        yield batch

    def run(self, name: str, *arguments: str, stdin: bytes | None = None, folder: str | None = None) -> Finished:
        program = which(name, self._search_path)
        if program is None:
            raise CannotFormat(f"The project uses {name}, which is not installed.")
        if self._end is not None and time.monotonic() > self._end:
            raise CannotFormat(OUT_OF_TIME)
        done = run_to_end([program, *arguments], folder or self.folder, self._end, {"PATH": self._search_path}, stdin)
        if done.code is None:
            raise CannotFormat(OUT_OF_TIME)
        return done

    def has_succeeded(self, done: Finished, files: list[str]) -> bool:
        """A failure is kept for the model."""
        if done.code != 0:
            what = files[0] if len(files) == 1 else "every file"
            self.failures.append(f"{Path(self.formatter).name} could not format {what}:\n{end_of_output(done)}")
        return done.code == 0

    def run_on_each(self) -> None:
        for files in self.batches(room=0):
            self.has_succeeded(self.run(self.formatter, *self._arguments, *files), files)

    def run_on_all(self, *arguments: str) -> None:
        for files in self.batches():
            self.has_succeeded(self.run(self.formatter, *arguments, *files), files)


def _ruff(job: Job) -> None:
    job.run_on_all("format", "--quiet", "--force-exclude", "--no-cache")


def _black(job: Job) -> None:
    """It heeds `exclude` and `extend-exclude` only for files that it finds itself, so it is first asked to look."""
    for files in job.batches():
        names = "|".join(re.escape(Path(path).relative_to(job.folder).as_posix()) for path in files)
        found = job.run("black", "--check", "--verbose", "--include", f"/({names})$", job.folder)
        verdicts = "\n".join(line for line in found.stderr.splitlines() if line.startswith(("would reformat", "error")))
        wanted = [path for path in files if f" {path}\n" in verdicts + "\n" or f" {path}:" in verdicts]
        if wanted:
            job.has_succeeded(job.run("black", "--quiet", *wanted), wanted)
        elif not verdicts:  # all is well, or its settings are wrong
            job.has_succeeded(found, files)


def _biome(job: Job) -> None:
    job.run_on_all("format", "--write", "--no-errors-on-unmatched", "--colors=off")


def _prettier(job: Job) -> None:
    job.run_on_all("--write", "--ignore-unknown")


def _gofmt(job: Job) -> None:
    job.run_on_all("-w")


def _rustfmt(job: Job) -> None:
    """Through stdin: given a path, it also formats each module that the file names, and fails if one is missing."""
    edition = _edition(job)
    for (path,) in job.batches(room=0):
        before = Path(path).read_bytes()
        # It looks for rustfmt.toml from where it runs.
        done = job.run("rustfmt", "--edition", edition, stdin=before, folder=os.path.dirname(path))
        if job.has_succeeded(done, [path]) and done.printed and done.printed != before:
            Path(path).write_bytes(done.printed)


def _edition(job: Job) -> str:
    """Cargo is asked, as by `cargo fmt`, since a crate may have it from its workspace."""
    import json

    done = job.run("cargo", "metadata", "--no-deps", "--offline", "--format-version=1", stdin=b"")
    for package in json.loads(done.stdout)["packages"] if done.code == 0 else []:
        if os.path.samefile(os.path.dirname(package["manifest_path"]), job.folder):
            return str(package["edition"])
    raise CannotFormat(f"Cargo cannot tell the crate's edition: {end_of_output(done)}")


FORMATTERS: dict[str, Callable[[Job], None]] = {
    "ruff": _ruff,
    "black": _black,
    "biome": _biome,
    "prettier": _prettier,
    "gofmt": _gofmt,
    "rustfmt": _rustfmt,
}
