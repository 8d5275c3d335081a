"""A whole process's peak memory."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from codegen.tools import program


def measuring(report: Path) -> list[str]:
    """The words before a command. GNU time starts it, because a child of ours would be charged with our own peak."""
    return [str(program("time")), "--quiet", "--format=%M", f"--output={report}"]


def reported_bytes(report: Path) -> int:
    return int(report.read_text()) * 1024


def peak_memory(command: Sequence[str], stdin: bytes, env: Mapping[str, str]) -> int:
    """In bytes."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "kilobytes")
        subprocess.run([*measuring(report), *command], input=stdin, env=env, capture_output=True)
        return reported_bytes(report)
