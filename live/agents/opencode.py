from __future__ import annotations

from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call, installing
from live.inside.model import PROMPT, SUBAGENT_PROMPT, URL
from live.scenarios import MARKER, MISSING_FILE, NOTES, PATCH, SECRET_FILE

OFFLINE = {f"OPENCODE_DISABLE_{name}": "1" for name in ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD")}
RULES = {"open": "allow", "refusing": "ask", "consenting": "ask", "forbidden": {"*": "allow", "chmod *": "deny"}}


def launch(setting: Setting) -> Launch:
    model = "gpt-5" if setting.tool == "patch" else "scripted"  # the name picks the tools
    options = {"baseURL": f"{URL}/v1", "apiKey": "dummy"}
    config: Json = {
        "provider": {"local": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {model: {}}}},
        "enabled_providers": ["local"],
        "model": f"local/{model}",
        "permission": {"bash": RULES[setting.permissions]},
    }
    if setting.tool == "mcp":
        config["mcp"] = {"demo": {"type": "local", "command": [MCP_SERVER["command"], *MCP_SERVER["args"]]}}
    consent = ["--auto"] if setting.permissions != "refusing" else []
    return Launch(
        [*installing("opencode", setting), ["opencode", "run", "--title", "A test", *consent, *PROMPT.split()]],
        env={**OFFLINE, "npm_config_offline": "true"},
        files={".config/opencode/opencode.json": config},
    )


AGENTS = [
    Agent(
        dialect="opencode",
        package="npm:opencode-ai",
        launch=launch,
        shell=lambda command, _: call("bash", {"command": command}),
        calls={
            "write": [call("write", {"filePath": MARKER, "content": "AFTER"})],
            "edit": [call("edit", {"filePath": NOTES, "oldString": "BEFORE", "newString": "AFTER"})],
            "patch": [call("apply_patch", {"patchText": PATCH})],
            "read": [call("read", {"filePath": SECRET_FILE})],
            "failing-read": [call("read", {"filePath": MISSING_FILE})],
            "mcp": [call("demo_stamp", {"name": "marker"})],
            "subagent": [call("task", {"description": "Help", "prompt": SUBAGENT_PROMPT, "subagent_type": "general"})],
        },
        permissions=("open", "refusing", "consenting", "forbidden"),
        shows_notices=True,
    )
]
