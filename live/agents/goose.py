from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import MARKER, NOTES

RECIPE = recipe_of("goose")
DEMO = {"name": "demo", "type": "stdio", "enabled": True, "cmd": MCP_SERVER["command"], "args": MCP_SERVER["args"]}


def launch(setting: Setting) -> Launch:
    files = {".agents/plugins/probe/hooks/hooks.json": nested_hooks(setting)}
    if setting.tool == "mcp":
        files[".config/goose/config.yaml"] = {"extensions": {"demo": DEMO}}
    return started(RECIPE, [RECIPE.headless], {"GOOSE_MODE": "approve"} if setting.permissions != "open" else {}, files)


AGENTS = [
    Agent(
        dialect="goose",
        package="npm:@aaif/goose-binary-linux-x64",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "write": [call("write", {"path": MARKER, "content": "AFTER"})],
            "edit": [call("edit", {"path": NOTES, "before": "BEFORE", "after": "AFTER"})],
            "mcp": [call("demo__stamp", {"name": "marker"})],
            "subagent": [call("delegate", {"instructions": SUBAGENT_PROMPT})],
        },
        lacks=("output", "subagent hooks"),
        refuses_before_hooks=True,
    )
]
