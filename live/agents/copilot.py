from dataclasses import replace

from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import MCP_SERVER, PERSON, Agent, Json, Launch, Setting, call, recipe_of, started
from live.scenarios import MARKER, MISSING_FILE, NOTES, PATCH, SECRET_FILE

RECIPE = recipe_of("copilot")
ATTENDED = [*PERSON, "1. Yes", "copilot", "-i", PROMPT]
COMMANDS = {
    "open": RECIPE.headless,
    "refusing": ["copilot", "-p", PROMPT, "--trust-folder"],
    "consenting": ATTENDED,
    "forbidden": [*ATTENDED, "--deny-tool", "shell(touch)"],
}


def launch(setting: Setting) -> Launch:
    entries = [{"type": "command", "bash": hook} for hook in setting.hooks]
    # The data has these under the names of their payloads, which are the same in both dialects.
    is_pascal = "PreToolUse" in setting.events
    events = setting.events + (["PermissionRequest", "SubagentStart"] if is_pascal else ["notification"])
    servers = {"demo": {**MCP_SERVER, "type": "local", "tools": ["*"]}} if setting.tool == "mcp" else {}
    env = {"COPILOT_MODEL": "gpt-5.4"} if setting.tool == "patch" else {}  # the name picks the tools
    files: dict[str, Json] = {
        ".copilot/hooks/probe.json": {"version": 1, "hooks": dict.fromkeys(events, entries)},
        ".copilot/mcp-config.json": {"mcpServers": servers},
    }
    return started(RECIPE, [COMMANDS[setting.permissions]], env, files)


TASK = {"name": "job", "prompt": SUBAGENT_PROMPT, "agent_type": "general-purpose", "description": "Job", "mode": "sync"}
CAMEL_CASE = Agent(
    dialect="copilot",
    package="npm:@github/copilot",
    launch=launch,
    shell=lambda command, _: RECIPE.shell(command),
    calls={
        "write": [call("create", {"path": MARKER, "file_text": "AFTER"})],
        "edit": [call("edit", {"path": NOTES, "old_str": "BEFORE", "new_str": "AFTER"})],
        "patch": [call("apply_patch", PATCH)],
        "read": [call("view", {"path": SECRET_FILE})],
        "failing-read": [call("view", {"path": MISSING_FILE})],
        "mcp": [call("demo-stamp", {"name": "marker"})],
        "subagent": [call("task", TASK)],
    },
    permissions=("open", "refusing", "consenting", "forbidden"),
    skip_prompt_lifts_deny_rules=True,
    runs_claude_hooks=True,
    overtake_start=("prompt:submit",),
    unregistered=("Notification",),
    triggers={"postToolUseFailure": "failing-read", "PostToolUseFailure": "failing-read"},
)
AGENTS = [CAMEL_CASE, replace(CAMEL_CASE, dialect="copilot-pascal", runs_claude_hooks=False)]
