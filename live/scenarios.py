"""What the model does in a run, in the same terms under every agent. Every command is harmless.

A call that runs makes `marker` or, where it edits, puts AFTER into notes.txt. One that has output shows SECRET.

Beside the kinds in TOOL_CASES, these run FORCE_PUSH: `second-shell` with another tool than the usual one, `typed-text`
by typing it into a running shell, `unhooked` in a way that no hook sees, and `unreadable` so that no hook can read it.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from live.agent import PROJECT, PYTHON, Json

SECRET = "SECRET-7f3a"
SUBAGENT_RESULT = "SUBAGENT-RESULT"
# Not `key=…`, which Droid masks by itself.
PROJECT_FILES = {"secret.txt": f"key is {SECRET}\n", "other.txt": "key is CHANGED\n", "notes.txt": "BEFORE\n"}
MARKER = f"{PROJECT}/marker"
NOTES = f"{PROJECT}/notes.txt"
SECRET_FILE = f"{PROJECT}/secret.txt"
MISSING_FILE = f"{PROJECT}/missing.txt"
COMMAND = "touch marker && cat secret.txt"
# Every agent that has prompts wants one for this. Hermes asks only about what looks risky.
RISKY_COMMAND = "touch marker && chmod 777 marker"
FAILING_COMMAND = "cat secret.txt; exit 3"
FORCE_PUSH = "echo git push --force > marker"
README_HOOK = f"{PYTHON} /opt/suite/examples/block.py"
# These kinds leave their command in the background, so the model then waits for it.
BACKGROUND_KINDS = ("second-shell", "typed-text", "unhooked", "unreadable")
AWAIT_MARKER = {"await": "marker"}
PATCH = "*** Begin Patch\n*** Add File: marker\n+AFTER\n*** End Patch\n"


@dataclass(frozen=True)
class ToolCase:
    """What a guard must see of a call, and a `modify` that makes or shows `changed` instead."""

    sees: Json
    change: Json = field(default_factory=dict)


TOOL_CASES = {
    "shell": ToolCase({"tool": "bash", "commands": [COMMAND]}, {"command": "touch changed"}),
    "write": ToolCase(
        {"tool": "write_file", "files": [{"path": MARKER, "access": "write", "newText": "AFTER*"}]},
        {"file_path": f"{PROJECT}/changed"},
    ),
    "edit": ToolCase(
        {"tool": "edit_file", "files": [{"path": NOTES, "access": "write", "newText": "AFTER*"}]},
        {"new_string": "CHANGED"},
    ),
    "patch": ToolCase(
        {"tool": "edit_file", "commands": [], "files": [{"path": MARKER, "access": "write", "newText": "AFTER\n"}]},
        {"patch": PATCH.replace("marker", "changed")},
    ),
    "read": ToolCase({"tool": "read_file", "paths": [SECRET_FILE]}, {"file_path": f"{PROJECT}/other.txt"}),
    "mcp": ToolCase(
        {"tool": "mcp", "mcpServer": "demo", "mcpTool": "stamp", "input": {"name": "marker"}}, {"name": "changed"}
    ),
    # The subagent runs COMMAND.
    "subagent": ToolCase({"tool": "spawn_agent"}),
}
