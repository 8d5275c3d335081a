from __future__ import annotations

from dataclasses import replace

from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import MCP_SERVER, PERSON, Agent, Json, Launch, Setting, call, installing, recipe_of, started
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
RECIPE = recipe_of("cline")


def launch(setting: Setting, files: dict[str, Json | str], setup: list[list[str]]) -> Launch:
    model = "gpt-5" if setting.tool == "patch" else "scripted"  # the name picks the tools
    if setting.tool == "mcp":
        files[".cline/data/settings/cline_mcp_settings.json"] = {"mcpServers": {"demo": MCP_SERVER}}
    is_attended = setting.permissions == "consenting"
    person = ["env", "PERSON_TYPES=y", *PERSON, "[y/N]"] if is_attended else []
    approves = "true" if setting.permissions in ("open", "consenting") else "false"
    before = [[model if word == "scripted" else word for word in command] for command in RECIPE.before]
    commands = [*setup, *before, [*person, *RECIPE.command, "--auto-approve", approves, PROMPT]]
    return started(RECIPE, commands, files=files)


def hook_files(setting: Setting) -> dict[str, Json | str]:
    return {f".cline/hooks/{name}": f"#!/bin/sh\nexec {hook}\n" for name in HOOK_FILES for hook in setting.hooks}


COMMANDS = Agent(
    dialect="cline",
    package="npm:cline",
    launch=lambda setting: launch(setting, hook_files(setting), []),
    shell=lambda command, _: RECIPE.shell(command),
    calls={
        "write": [call("editor", {"path": MARKER, "new_text": "AFTER"})],
        "edit": [call("editor", {"path": NOTES, "old_text": "BEFORE", "new_text": "AFTER"})],
        "patch": [call("apply_patch", {"input": PATCH})],
        "read": [call("read_files", {"files": [{"path": SECRET_FILE}]})],
        "mcp": [call("demo__stamp", {"name": "marker"})],
        "subagent": [call("spawn_agent", {"systemPrompt": "Help.", "task": SUBAGENT_PROMPT})],
    },
    missing={"prompt:submit": "not for a prompt on the command line", "session:stop": "only after an abort"},
    overtake_start=("tool:before", "tool:after", "turn:stop"),
    block_ends_run=True,
)
PLUGIN = replace(
    COMMANDS,
    dialect="cline-bridge",
    launch=lambda setting: launch(setting, {}, installing("cline", setting)),
    calls={
        **COMMANDS.calls,
        "teammate": [
            call("team_spawn_teammate", {"agentId": "mate", "rolePrompt": "Help."}),
            call("team_run_task", {"agentId": "mate", "task": SUBAGENT_PROMPT, "runMode": "sync"}),
        ],
        "verifier": [
            call(
                "ux_verifier",
                {"task": SUBAGENT_PROMPT, "checklist": [{"id": "a", "steps": ["Look."], "expected": "It works."}]},
            )
        ],
    },
    permissions=("open", "refusing", "consenting"),
    missing={},
    overtake_start=(),
    block_ends_run=False,
    shows_notices=True,
)
AGENTS = [COMMANDS, PLUGIN]
