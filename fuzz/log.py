"""The decision log: whatever a file holds, `log`, `why` and `report` show the sound lines, as text."""

from __future__ import annotations

import json
import re
import tempfile
import time
from pathlib import Path

from click.testing import CliRunner

from hookonce._cli import command_line
from hookonce._state.decisions import time_text

NOW = time_text(time.time())
COMMON = {"version": 1, "id": "0a", "time": NOW, "project": "/nowhere", "agent": "codex"}
REFUSAL = {
    **COMMON,
    **{"kind": "decision", "event": "tool:before", "scope": "/nowhere", "asked": "ask", "given": "block", "ms": 3},
    "call": {"tool": "bash", "command": "rm a", "digest": "d", "files": [{"path": "/a", "access": "write"}]},
    "by": [{"name": "guard/rm", "folder": "/nowhere", "file": "/nowhere/a.toml", "action": "ask", "message": "No."}],
    "hookMs": {"guard": 2},
}
LINES = [
    REFUSAL,
    {**REFUSAL, "call": {"digest": "d", "shell": "powershell", "command": "ri a", "cwd": "C:\\a", "arguments": "{}"}},
    {**REFUSAL, "by": [{"action": "block", "error": "It failed.", "final": True}], "allowed": ["0b"]},
    {**COMMON, "kind": "allow", "decision": "0a", "by": REFUSAL["by"]},
    {**COMMON, "kind": "pause", "until": NOW, "by": [{"name": "guard", "action": "pause"}]},
]
SEEDS = [json.dumps(line, separators=(",", ":")).encode() for line in LINES]
SOUND = json.dumps({**REFUSAL, "id": "5ound"}).encode()


def check(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hookonce", "decisions", f"{NOW.replace(':', '')}.jsonl")
        path.parent.mkdir(parents=True)
        path.write_bytes(SOUND + b"\n" + data)
        runner = CliRunner(env={"XDG_STATE_HOME": folder})
        listed, told, reported = (
            runner.invoke(command_line, words, catch_exceptions=False)
            for words in (["log", "--rule", "guard"], ["why", "0a"], ["report"])
        )
        assert (listed.exit_code, reported.exit_code) == (0, 0)
        assert "5ound" in listed.output
        assert not re.search("[\0-\x08\x0b-\x1f\u202e]", listed.output + told.output)
