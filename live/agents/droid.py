from hookonce._live.model import PROMPT
from live.agent import MCP_SERVER, PYTHON, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("droid")
CLIENT = [PYTHON, "/opt/suite/live/inside/droid_client.py", RECIPE.command[-1], PROMPT]


def launch(setting: Setting) -> Launch:
    command = RECIPE.headless if setting.permissions == "open" else [*RECIPE.command, PROMPT]
    files = {
        ".factory/hooks.json": nested_hooks(setting)["hooks"],
        ".factory/mcp.json": {"mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}},
    }
    return started(RECIPE, [CLIENT if setting.tool == "editor" else command], files=files)


AGENTS = [
    Agent(
        dialect="droid",
        package="npm:@factory/cli-linux-x64",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "write": [call("Create", {"file_path": MARKER, "content": "AFTER"})],
            "edit": [call("Edit", {"file_path": NOTES, "old_str": "BEFORE", "new_str": "AFTER"})],
            "read": [call("Read", {"file_path": SECRET_FILE})],
            "mcp": [call("ToolSearch", {"query": "select:demo___stamp"}), call("demo___stamp", {"name": "marker"})],
        },
        triggers={"UserPromptSubmit": "editor"},
        missing={"prompt:submit": "it does not fire in plain `droid exec`"},
        allow_cancels_deny=True,
    )
]
