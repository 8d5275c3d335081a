"""Starting a hook as an agent does, and keeping all that can be seen of it."""

from __future__ import annotations

import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from hookonce._bridges.starter import feed, kill_tree, start_thread
from hookonce._check.traces import read_trace

LONGEST_OUTPUT = 64 << 20
DRAIN_SECONDS = 1


@dataclass(frozen=True)
class Output:
    stdout: str
    stderr: str
    exit_code: int | None
    """None if it was still running at the time limit."""
    seconds: float
    trace: dict[str, Any] = field(default_factory=dict)
    """What a hookonce hook says of its own answer."""
    is_held_open: bool = False
    """A process that it left running still has its stdout or stderr."""


def run_hook(argv: Sequence[str], stdin: bytes, cwd: str, env: Mapping[str, str], timeout: float) -> Output:
    """Raises OSError if the program cannot be started."""
    with tempfile.TemporaryDirectory(prefix="hookonce-check-") as folder:
        trace = Path(folder, "trace.jsonl")
        start = time.perf_counter()
        process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=cwd,
            env={**env, "HOOKONCE_TRACE": str(trace)},
            start_new_session=True,
        )
        stdout, stderr = bytearray(), bytearray()
        try:
            start_thread(feed, process.stdin, stdin)
            readers = [start_thread(_keep, process.stdout, stdout), start_thread(_keep, process.stderr, stderr)]
            start_thread(process.wait).join(timeout)
            seconds = time.perf_counter() - start
        finally:
            exit_code = process.returncode
            if exit_code is None:
                kill_tree(process)
                process.wait()
        for reader in readers:
            reader.join(DRAIN_SECONDS)
        records = [line.record for line in read_trace(trace) if line.record] if trace.exists() else []
    texts = [bytes(stream).decode(errors="replace") for stream in (stdout, stderr)]
    # A shell reports a signal as 128 and its number.
    code = 128 - exit_code if exit_code is not None and exit_code < 0 else exit_code
    is_held_open = any(reader.is_alive() for reader in readers)
    return Output(texts[0], texts[1], code, seconds, records[-1] if records else {}, is_held_open)


def _keep(pipe: IO[bytes], kept: bytearray) -> None:
    with pipe:
        while len(kept) < LONGEST_OUTPUT and (piece := pipe.read(1 << 16)):
            kept += piece
