from __future__ import annotations

from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call
from live.inside.model import PROMPT, SUBAGENT_PROMPT, URL
from live.scenarios import MARKER, NOTES, PATCH, SECRET_FILE

HOOK_FILES = [
    "PreToolUse",
    "PostToolUse",
    "TaskStart",
    "TaskComplete",
    "TaskError",
    "UserPromptSubmit",
    "SessionShutdown",
]


def launch(setting: Setting) -> Launch:
    model = "gpt-5" if setting.tool == "patch" else "scripted"  # the name picks the tools
    files: dict[str, Json | str] = {
        f".cline/hooks/{name}": f"#!/bin/sh\nexec {hook}\n" for name in HOOK_FILES for hook in setting.hooks
    }
    if setting.tool == "mcp":
        files[".cline/data/settings/cline_mcp_settings.json"] = {"mcpServers": {"demo": MCP_SERVER}}
    return Launch(
        [
            ["cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", model, "-b", f"{URL}/v1"],
            ["cline", "--act", "--auto-approve", "true" if setting.permissions == "open" else "false", PROMPT],
        ],
        env={"CLINE_NO_AUTO_UPDATE": "1", "CLINE_SESSION_BACKEND_MODE": "local"},
        files=files,
    )


AGENTS = [
    Agent(
        dialect="cline",
        package="npm:cline",
        launch=launch,
        shell=lambda command, _: call("run_commands", {"commands": [command]}),
        calls={
            "write": [call("editor", {"path": MARKER, "new_text": "AFTER"})],
            "edit": [call("editor", {"path": NOTES, "old_text": "BEFORE", "new_text": "AFTER"})],
            "patch": [call("apply_patch", {"input": PATCH})],
            "read": [call("read_files", {"files": [{"path": SECRET_FILE}]})],
            "mcp": [call("demo__stamp", {"name": "marker"})],
            "subagent": [call("spawn_agent", {"systemPrompt": "Help.", "task": SUBAGENT_PROMPT})],
        },
        missing={"prompt:submit": "not for a prompt on the command line", "session:stop": "only after an abort"},
        block_ends_run=True,
    )
]
