"""Starting a hook as an agent does, and keeping all that can be seen of it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from hookonce._bridges.starter import feed
from hookonce._traces import read_trace

LONGEST_OUTPUT = 64 << 20


@dataclass(frozen=True)
class Output:
    stdout: str
    stderr: str
    exit_code: int | None
    """None if it was still running at the time limit."""
    seconds: float
    trace: dict[str, Any] = field(default_factory=dict)
    """What a hookonce hook says of its own answer."""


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
        threads = [
            threading.Thread(target=feed, args=(process.stdin, stdin), daemon=True),
            threading.Thread(target=_drain, args=(process.stdout, stdout), daemon=True),
            threading.Thread(target=_drain, args=(process.stderr, stderr), daemon=True),
            threading.Thread(target=process.wait, daemon=True),
        ]
        try:
            for thread in threads:
                thread.start()
            for thread in threads[1:]:
                thread.join(max(0, start + timeout - time.perf_counter()))
            seconds = time.perf_counter() - start
        finally:
            exit_code = process.returncode
            if any(thread.is_alive() for thread in threads[1:]):
                _end(process)
        records = [line.record for line in read_trace(trace) if line.record] if trace.exists() else []
    texts = [bytes(stream).decode(errors="replace") for stream in (stdout, stderr)]
    # A shell reports a signal as 128 and its number.
    code = 128 - exit_code if exit_code is not None and exit_code < 0 else exit_code
    return Output(texts[0], texts[1], code, seconds, records[-1] if records else {})


def _drain(pipe: IO[bytes], kept: bytearray) -> None:
    with pipe:
        while len(kept) < LONGEST_OUTPUT and (piece := pipe.read(1 << 16)):
            kept += piece


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children, which have the session that it was started in."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
