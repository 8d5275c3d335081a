"""Any text as a patch gives absolute paths, and never hides a file that a plain header names."""

from __future__ import annotations

from conformance.corpus import payload
from hookonce import parse

ENVELOPE = payload("codex/PreToolUse-apply_patch").data
ADDED = "\n*** Add File: last.txt\n+text\n*** End Patch"
SEEDS = [
    b"*** Begin Patch\n*** Add File: a b.md\n+x\n*** Update File: b\n*** Move to: ../.env\n@@\n-a\n+b\n*** End Patch",
    b"*** Begin Patch\r\n*** Delete File: C:\\x\\y\r\n  *** Update File: ~/z\r\n*** End of File\r\n",
    b"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: x\n+*** Delete File: y\n*** End Patch\nEOF",
]


def check(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    for tool in ("apply_patch", "Bash"):
        event = parse({**ENVELOPE, "tool_name": tool, "tool_input": {"command": text}}, env={"HOME": "/home/dev"})
        assert event.paths == [file.path for file in event.files]
        assert all(path.startswith(("/", "\\")) or path[1:2] == ":" for path in event.paths), event.paths
        assert tool != "Bash" or not text.strip() or event.commands == [text]
    whole = parse({**ENVELOPE, "tool_input": {"command": "*** Begin Patch\n" + text + ADDED}})
    assert whole.paths[-1].endswith("/last.txt")
