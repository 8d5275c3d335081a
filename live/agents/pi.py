from __future__ import annotations

from hookonce._live.model import PROMPT
from live.agent import MCP_SERVER, PERSON, Agent, Json, Launch, Setting, call, installing, recipe_of, started
from live.scenarios import COMMAND, MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("pi")
# Pi has no permission prompts: people add them as an extension.
PERMISSION_PROMPT = """
export default (pi) => pi.on("tool_call", async (event, ctx) => {
  if (!event.input.command?.includes("chmod")) return;
  if (!(await ctx.ui.confirm("Run it?", event.input.command))) return { block: true, reason: "Refused." };
});
"""


def launch(setting: Setting) -> Launch:
    files: dict[str, Json | str] = {}
    if setting.tool == "mcp":
        files[".pi/agent/mcp.json"] = {"mcpServers": {"demo": {**MCP_SERVER, "exposure": "direct"}}}
    if setting.tool == "script":
        files[".pi/agent/settings.json"] = {"defaultTools": ["bash", "codemode"]}
    if setting.permissions != "open":
        files[".pi/agent/extensions/permissions.js"] = PERMISSION_PROMPT
    start = [*PERSON, "navigate", *RECIPE.command, PROMPT] if setting.permissions == "consenting" else RECIPE.headless
    return started(RECIPE, [*installing("pi", setting), start], files=files)


AGENTS = [
    Agent(
        dialect="pi-bridge",
        package="npm:@earendil-works/pi-coding-agent",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "write": [call("write", {"path": MARKER, "content": "AFTER"})],
            "edit": [call("edit", {"path": NOTES, "edits": [{"oldText": "BEFORE", "newText": "AFTER"}]})],
            "read": [call("read", {"path": SECRET_FILE})],
            "mcp": [call("mcp__demo__stamp", {"name": "marker"})],
            "script": [call("codemode", {"code": f'return await tools.bash({{command: "{COMMAND}"}});'})],
        },
        permissions=("open", "refusing", "consenting"),
        shows_notices=True,
    )
]
