import tomlkit

from live.agent import HOME, MCP_SERVER, PERSON, Agent, Launch, Setting, call, nested_hooks
from live.inside.model import PROMPT, SUBAGENT_PROMPT, URL
from live.scenarios import FORCE_PUSH, MARKER, NOTES, SECRET_FILE

MODEL = {"model": "scripted", "base_url": f"{URL}/v1", "api_key": "dummy", "api_backend": "chat_completions"}
# The launcher unpacks the program into its home. In the cache, that happens once.
UNPACK = ["env", f"GROK_HOME={HOME}/.cache/grok", "grok", "--version"]
GROK = [f"{HOME}/.cache/grok/bin/grok", "-m", "scripted", "--trust"]
COMMANDS = {
    "open": [*GROK, "--always-approve", "-p", PROMPT],
    "refusing": [*GROK, "-p", PROMPT],
    "consenting": [*PERSON, "Yes, proceed", *GROK, PROMPT],
    "forbidden": [*PERSON, "Yes, proceed", *GROK, "--deny", "Bash(touch *)", PROMPT],
}


def launch(setting: Setting) -> Launch:
    config = {"model": {"scripted": MODEL}, "mcp_servers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}}
    return Launch(
        [UNPACK, COMMANDS[setting.permissions]],
        env={"GROK_TURN_SUMMARY": "0"},
        files={".grok/config.toml": tomlkit.dumps(config), ".grok/hooks/probe.json": nested_hooks(setting)},
    )


AGENTS = [
    Agent(
        dialect="grok",
        package="npm:@xai-official/grok",
        launch=launch,
        shell=lambda command, _: call("run_terminal_command", {"command": command, "description": "Run it"}),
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
        side_mark="generating the session title",
        triggers={"file-output": "read", "agent-output": "subagent", "mcp-output": "mcp"},
        overtake_start=("prompt:submit", "tool:before", "tool:after", "turn:stop", "session:stop"),
    )
]
