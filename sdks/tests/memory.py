"""A whole process's peak memory."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from codegen.tools import program


def peak_memory(command: Sequence[str], stdin: bytes, env: Mapping[str, str]) -> int:
    """In bytes. GNU time starts it, because a child of ours would be charged with our own peak."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "kilobytes")
        timed = [str(program("time")), "--quiet", "--format=%M", f"--output={report}", *command]
        subprocess.run(timed, input=stdin, env=env, capture_output=True)
        return int(report.read_text()) * 1024
