"""Starting a hook as an agent does, and keeping all that can be seen of it."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hookonce._check.traces import read_trace
from hookonce._process.child import run_child

DRAIN_SECONDS = 1


@dataclass(frozen=True)
class Output:
    stdout: str
    stderr: str
    exit_code: int | None
    """None if it had to be ended."""
    seconds: float
    trace: dict[str, Any] = field(default_factory=dict)
    """What a hookonce hook says of its own answer."""
    is_held_open: bool = False
    """A process that it left running still has its stdout or stderr."""
    fault: str | None = None
    """Why it was ended."""


def run_hook(argv: Sequence[str], stdin: bytes, cwd: str, env: Mapping[str, str], timeout: float) -> Output:
    """Raises OSError if the program cannot be started."""
    with tempfile.TemporaryDirectory(prefix="hookonce-check-") as folder:
        trace = Path(folder, "trace.jsonl")
        start = time.perf_counter()
        traced = {**env, "HOOKONCE_TRACE": str(trace)}
        done = run_child(argv, stdin, traced, timeout, cwd=cwd, is_apart=True, drain_seconds=DRAIN_SECONDS)
        seconds = time.perf_counter() - start - DRAIN_SECONDS * done.is_held_open
        records = [line.record for line in read_trace(trace) if line.record] if trace.exists() else []
    # A shell reports a signal as 128 and its number.
    code = 128 - done.code if done.code is not None and done.code < 0 else done.code
    return Output(
        done.stdout, done.stderr, code, seconds, records[-1] if records else {}, done.is_held_open, done.fault
    )
