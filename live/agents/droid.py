from live.agent import MCP_SERVER, PYTHON, Agent, Launch, Setting, call, nested_hooks
from live.inside.model import PROMPT, URL
from live.scenarios import MARKER, NOTES, SECRET_FILE

CLIENT = [PYTHON, "/opt/suite/live/inside/droid_client.py"]
MODEL_ID = "custom:scripted-0"
MODEL = {
    "model": "scripted",
    "displayName": "scripted",
    "provider": "generic-chat-completion-api",
    "baseUrl": f"{URL}/v1",
    "apiKey": "dummy",
}


def launch(setting: Setting) -> Launch:
    unasked = ["--auto", "high"] if setting.permissions == "open" else []
    return Launch(
        [
            [*CLIENT, MODEL_ID, PROMPT]
            if setting.tool == "editor"
            else ["droid", "exec", "-m", MODEL_ID, *unasked, PROMPT]
        ],
        files={
            ".factory/settings.json": {"customModels": [MODEL]},
            ".factory/hooks.json": nested_hooks(setting)["hooks"],
            ".factory/mcp.json": {"mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}},
        },
    )


AGENTS = [
    Agent(
        dialect="droid",
        package="npm:@factory/cli-linux-x64",
        launch=launch,
        shell=lambda command, _: call(
            "Execute", {"command": command, "summary": "Run it", "riskLevel": "medium", "riskLevelReason": "A test"}
        ),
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
