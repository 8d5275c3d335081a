"""A child on Windows, which cannot wait for several pipes at once."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import threading
import time
from subprocess import PIPE, STDOUT

from hookonce._json_text import PIECE
from hookonce._process import windows
from hookonce._process.windows_commands import command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import IO

    from hookonce._process.finished import Finished

assert sys.platform == "win32"  # for the type checker

CREATE_SUSPENDED = 4
CHECK_SECONDS = 0.02
LAST_WORDS_SECONDS = 1


class WindowsChild:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], cwd: str | None, is_merged: bool) -> None:
        line, variables = command_line(command, env, cwd)
        # Suspended, so that it starts no other before it is in the job.
        self._process = subprocess.Popen(
            line,
            bufsize=0,
            cwd=cwd,
            env=variables,
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT if is_merged else PIPE,
            creationflags=CREATE_SUSPENDED,
        )
        handle = int(self._process._handle)  # type: ignore[attr-defined]
        try:
            self._job = windows.Job(handle)
            windows.resume(handle)
        except OSError:
            self._process.kill()
            raise

    def pump(self, stdin: bytes, done: Finished, deadline: float, drain_seconds: float) -> None:
        process = self._process

        def read(pipe: IO[bytes]) -> None:
            with pipe:
                while piece := pipe.read(PIECE):
                    done.keep(piece, process.stderr is not None and pipe is process.stdout)

        pipes = [pipe for pipe in (process.stdout, process.stderr) if pipe]
        readers = [threading.Thread(target=read, args=[pipe], daemon=True) for pipe in pipes]
        for thread in [threading.Thread(target=_feed, args=[process.stdin, stdin], daemon=True), *readers]:
            thread.start()
        while done.code is None and done.fault is None and time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                done.code = process.wait(CHECK_SECONDS)
        if done.code is not None:
            drained_by = time.monotonic() + max(drain_seconds, LAST_WORDS_SECONDS)
            for reader in readers:
                reader.join(max(drained_by - time.monotonic(), 0))
            done.is_held_open = any(reader.is_alive() for reader in readers)

    def finish(self) -> None:
        if self._process.poll() is None:
            self._job.end()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(LAST_WORDS_SECONDS)
        self._job.close()


def _feed(pipe: IO[bytes], stdin: bytes) -> None:
    with contextlib.suppress(OSError), pipe:  # it need not read the event
        unsent = memoryview(stdin)
        while unsent:
            unsent = unsent[pipe.write(unsent[:PIECE]) :]
