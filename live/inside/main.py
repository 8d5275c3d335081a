"""The sandbox's first process: starts the model, runs the agent, and writes down what happened."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

from live.inside.model import ScriptedModel

EXCHANGE = Path("C:/exchange" if sys.platform == "win32" else "/exchange")
AGENT_SECONDS = 240 if sys.platform == "win32" else 120
STRAGGLER_SECONDS = 5


def run_agent(commands: list[list[str]]) -> int | None:
    """The last command's exit code, or None if one hung."""
    code = None
    with (EXCHANGE / "output.txt").open("wb") as output:
        for command in commands:
            try:
                code = subprocess.call(
                    command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=AGENT_SECONDS
                )
            except subprocess.TimeoutExpired:
                return None
    return code


def is_hook_running() -> bool:
    for process in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if any(mark in process.read_bytes().lower() for mark in (b"probe.py", b"/hooks/", b"hookonce.pyz")):
                return True
        except OSError:  # it has just ended
            continue
    return False


def main() -> None:
    job = json.loads((EXCHANGE / "job.json").read_bytes())
    model = ScriptedModel(job["script"], job["side_mark"], job["offers_tools"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    code = run_agent(job["commands"])
    # Some agents do not wait for their last hooks, and the sandbox ends with this process.
    deadline = time.monotonic() + STRAGGLER_SECONDS
    while is_hook_running() and time.monotonic() < deadline:
        time.sleep(0.05)
    (EXCHANGE / "result.json").write_text(json.dumps({"exit_code": code, "requests": model.requests}))
