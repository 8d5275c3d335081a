import tomlkit

from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Launch, Setting, call, recipe_of, started
from live.scenarios import MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("kimi-code")


def launch(setting: Setting) -> Launch:
    hooks = [{"event": event, "command": hook} for event in setting.events for hook in setting.hooks]
    config = tomlkit.dumps({"hooks": hooks})
    servers = {"mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}}
    return started(RECIPE, [RECIPE.headless], files={".kimi-code/config.toml": config, ".kimi-code/mcp.json": servers})


AGENTS = [
    Agent(
        dialect="kimi-code",
        package="npm:@moonshot-ai/kimi-code",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "write": [call("Write", {"path": MARKER, "content": "AFTER"})],
            "edit": [
                call("Read", {"path": NOTES}),
                call("Edit", {"path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"}),
            ],
            "read": [call("Read", {"path": SECRET_FILE})],
            "mcp": [call("mcp__demo__stamp", {"name": "marker"})],
            "subagent": [call("Agent", {"description": "Job", "prompt": SUBAGENT_PROMPT, "subagent_type": "coder"})],
        },
        permissions=("open",),  # with -p, it approves every call
        missing={"session:stop": "it does not fire with -p"},
        lacks=("subagent marks", "second stop", "patience"),
    )
]
