from __future__ import annotations

from live.agent import MCP_SERVER, PERSON, Agent, Json, Launch, Setting, call, installing
from live.inside.model import PROMPT, URL
from live.scenarios import COMMAND, MARKER, NOTES, SECRET_FILE

PROVIDER = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "scripted"}]}
# Pi has no permission prompts: people add them as an extension.
PERMISSION_PROMPT = """
export default (pi) => pi.on("tool_call", async (event, ctx) => {
  if (!event.input.command?.includes("chmod")) return;
  if (!(await ctx.ui.confirm("Run it?", event.input.command))) return { block: true, reason: "Refused." };
});
"""


def launch(setting: Setting) -> Launch:
    files: dict[str, Json | str] = {".pi/agent/models.json": {"providers": {"local": PROVIDER}}}
    if setting.tool == "mcp":
        files[".pi/agent/mcp.json"] = {"mcpServers": {"demo": {**MCP_SERVER, "exposure": "direct"}}}
    if setting.tool == "script":
        files[".pi/agent/settings.json"] = {"defaultTools": ["bash", "codemode"]}
    if setting.permissions != "open":
        files[".pi/agent/extensions/permissions.js"] = PERMISSION_PROMPT
    command = ["pi", "--provider", "local", "--model", "scripted", "--approve"]
    person = [*PERSON, "navigate"]
    start = [*person, *command, PROMPT] if setting.permissions == "consenting" else [*command, "-p", PROMPT]
    return Launch([*installing("pi", setting), start], env={"PI_OFFLINE": "1"}, files=files)


AGENTS = [
    Agent(
        dialect="pi-bridge",
        package="npm:@earendil-works/pi-coding-agent",
        launch=launch,
        shell=lambda command, _: call("bash", {"command": command}),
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
