"""The sandbox's first process: starts the model, runs the agent, and writes down what happened."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
from pathlib import Path

from live.inside.model import PORT, SuiteModel
from live.inside.stragglers import wait_for_hooks

EXCHANGE = Path("C:/exchange" if sys.platform == "win32" else "/exchange")
AGENT_SECONDS = 240 if sys.platform == "win32" else 120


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


def main() -> None:
    job = json.loads((EXCHANGE / "job.json").read_bytes())
    model = SuiteModel(job["script"], job["side_mark"], job["offers_tools"], PORT)
    model.waits_for_hooks = job.get("waits_for_hooks", False)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    code = run_agent(job["commands"])
    # Some agents do not wait for their last hooks, and the sandbox ends with this process.
    wait_for_hooks()
    (EXCHANGE / "result.json").write_text(json.dumps({"exit_code": code, "requests": model.requests}))
