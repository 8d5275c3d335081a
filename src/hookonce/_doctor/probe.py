"""The two things that `doctor` starts: an agent, for its version, and a hook, on one harmless event."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from hookonce._bridges.starter import kill_tree
from hookonce._generated.catalog import Agent

WAIT_SECONDS = 30
KEPT_BYTES = 10_000
# No agent has this event, so a hook sees `unknown`, and has nothing to format, test or block.
PROBE_EVENT = {"hook_event_name": "HookonceDoctor", "session_id": "hookonce-doctor"}


class Ended(NamedTuple):
    code: int | None
    """None if it had to be stopped."""
    stdout: str
    stderr: str


def version_of(agent: Agent) -> str | None:
    program = shutil.which(agent.config.program) if agent.config.program else None
    try:
        ended = _run([program, *agent.config.version_arguments], b"", Path.home(), WAIT_SECONDS) if program else None
    except OSError:
        return None
    found = re.search(r"\d+\.\d+(\.\d+)*", ended.stdout + ended.stderr) if ended and ended.code == 0 else None
    return found[0] if found else None


def probe(command: list[str], folder: Path, seconds: int) -> Ended:
    """Raises OSError if it does not start."""
    event = json.dumps({**PROBE_EVENT, "cwd": str(folder)}) + "\n"
    return _run(command, event.encode(), folder, min(seconds, WAIT_SECONDS))


def _run(command: list[str], stdin: bytes, folder: Path, seconds: int) -> Ended:
    env = {name: value for name, value in os.environ.items() if name != "HOOKONCE_TRACE"}
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    # Files, because a child that the program leaves behind would keep a pipe open.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr, start_new_session=True
        )
        code = None
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(stdin, timeout=seconds)
                code = process.returncode
        finally:
            if code is None:
                kill_tree(process)
                process.wait()
        texts = []
        for file in (stdout, stderr):
            file.seek(max(0, file.seek(0, os.SEEK_END) - KEPT_BYTES))
            texts.append(file.read().decode(errors="replace"))
    return Ended(code, *texts)
