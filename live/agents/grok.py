from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import HOME, MCP_SERVER, PERSON, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import FORCE_PUSH, MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("grok")
# The launcher unpacks the program into its home. In the cache, that happens once.
UNPACK = ["env", f"GROK_HOME={HOME}/.cache/grok", "grok", "--version"]
GROK = [f"{HOME}/.cache/grok/bin/grok", *RECIPE.command[1:]]
COMMANDS = {
    "open": [GROK[0], *RECIPE.headless[1:]],
    "refusing": [*GROK, "-p", PROMPT],
    "consenting": [*PERSON, "Yes, proceed", *GROK, PROMPT],
    "forbidden": [*PERSON, "Yes, proceed", *GROK, "--deny", "Bash(touch *)", PROMPT],
}


def launch(setting: Setting) -> Launch:
    config = {"mcp_servers": {"demo": MCP_SERVER}} if setting.tool == "mcp" else {}
    files = {".grok/config.toml": config, ".grok/hooks/probe.json": nested_hooks(setting)}
    return started(RECIPE, [UNPACK, COMMANDS[setting.permissions]], files=files)


AGENTS = [
    Agent(
        dialect="grok",
        package="npm:@xai-official/grok",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "second-shell": [call("monitor", {"command": FORCE_PUSH, "description": "Watch"})],
            "unreadable": [call("run_terminal_command", {"description": "Long. " * 25000, "command": FORCE_PUSH})],
            "write": [call("write", {"file_path": MARKER, "content": "AFTER"})],
            "edit": [call("search_replace", {"file_path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"})],
            "read": [call("read_file", {"target_file": SECRET_FILE})],
            "mcp": [call("use_tool", {"tool_name": "demo__stamp", "tool_input": {"name": "marker"}})],
            "subagent": [
                call("spawn_subagent", {"prompt": SUBAGENT_PROMPT, "description": "Job", "background": False})
            ],
        },
        permissions=("open", "refusing", "consenting", "forbidden"),
        runs_claude_hooks=True,
        triggers={"file-output": "read", "agent-output": "subagent", "mcp-output": "mcp"},
        overtake_start=("prompt:submit", "tool:before", "tool:after", "turn:stop", "session:stop"),
    )
]
