from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import HOME, MCP_SERVER, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import FORCE_PUSH, MARKER, NOTES, SECRET_FILE

CONSENT = ["--permission-prompt-tool", "mcp__demo__consent"]
PERMISSIONS = {
    "open": ["--allowedTools", "Bash,PowerShell,Monitor,Write,Edit,Grep,mcp__demo__stamp"],
    "refusing": [],
    "consenting": CONSENT,
    "forbidden": [*CONSENT, "--disallowedTools", "Bash(touch:*)"],
}
RECIPE = recipe_of("claude-code")


def launch(setting: Setting) -> Launch:
    options = ["--output-format", "stream-json", "--verbose", "--mcp-config", f"{HOME}/mcp.json"]
    commands = [[*RECIPE.command, *options, *PERMISSIONS[setting.permissions]]]
    if setting.tool == "compact":
        commands.append(["claude", "-p", "/compact", "--continue"])
    files = {".claude/settings.json": nested_hooks(setting), "mcp.json": {"mcpServers": {"demo": MCP_SERVER}}}
    return started(RECIPE, commands, files=files)


AGENTS = [
    Agent(
        dialect="claude-code",
        package="npm:@anthropic-ai/claude-code",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "second-shell": [
                call("ToolSearch", {"query": "select:Monitor"}),
                call("Monitor", {"command": FORCE_PUSH, "description": "Watch", "timeout_ms": 10000}),
            ],
            "write": [call("Write", {"file_path": MARKER, "content": "AFTER"})],
            "edit": [
                call("Read", {"file_path": NOTES}),
                call("Edit", {"file_path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"}),
            ],
            "read": [call("Read", {"file_path": SECRET_FILE})],
            "grep": [call("Grep", {"pattern": "key", "path": SECRET_FILE, "output_mode": "content"})],
            "mcp": [call("mcp__demo__stamp", {"name": "marker"})],
            "subagent": [call("Agent", {"description": "Job", "prompt": SUBAGENT_PROMPT, "run_in_background": False})],
        },
        permissions=("open", "refusing", "consenting", "forbidden"),
        unregistered=("Startup",),
        triggers={
            "PostToolUseFailure": "failing-shell",
            "PreCompact": "compact",
            "file-output": "read",
            "search-output": "grep",
            "agent-output": "subagent",
            "mcp-output": "mcp",
        },
        shows_notices=True,
    )
]
