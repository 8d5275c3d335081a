"""Append a line of JSON for each event to a file that only you can read. It never changes what the agent does.

Usage: python -m hookonce.hooks.audit [OPTIONS]

  --file PATH  the log, from the project's root (~/.local/state/hookonce/audit.jsonl)
  --prompts    also log what the person asks, and the agent's replies

Files' content and tools' output are left out, and what looks like a secret is masked.
"""

from __future__ import annotations

import json
import os
import sys
import time

from hookonce import paths
from hookonce._process.trace_file import open_to_append
from hookonce._state import state_file
from hookonce._state.lock import locked
from hookonce.hooks._masking import masked
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--file": "", "--prompts": False}
FIELDS = ["caller", "sessionId", "agentId", "event", "reason", "cwd", "tool", "mcpServer", "mcpTool", "toolUseId"]


def handle(event: HookEvent, options: Options) -> None:
    wire = event.to_dict()
    record: dict[str, object] = {
        "version": 1,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **{name: wire.get(name) for name in FIELDS},
        "commands": [masked(command) for command in event.commands],
        "files": [{"path": file.path, "access": file.access} for file in event.files],
        "exitCode": event.output.exit_code if event.output else None,
        "failed": True if event.error else None,
        **{name: masked(wire[name]) for name in ("prompt", "reply") if options["--prompts"] and name in wire},
    }
    line = json.dumps({name: value for name, value in record.items() if value not in (None, [])}) + "\n"
    try:
        name = options["--file"]
        # Not in a worktree, with which the log would be removed.
        root = event.project_dir or paths.project_root(event)
        _append(paths.resolve(name, root) if name else state_file("audit.jsonl"), line.encode())
    except OSError as error:
        print(f"hookonce: cannot write the audit log: {error}", file=sys.stderr)


def _append(path: str, line: bytes) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(open_to_append(path), "wb", buffering=0) as file, locked(path):
        size = os.fstat(file.fileno()).st_size
        if file.write(line) != len(line):
            file.truncate(size)  # half a line would spoil the next one too
            raise OSError("the disk is full")


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
