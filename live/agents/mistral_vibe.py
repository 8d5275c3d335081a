import base64
import json

import tomlkit

from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call
from live.inside.model import PROMPT, SUBAGENT_PROMPT, URL
from live.scenarios import COMMAND, FORCE_PUSH, MARKER, NOTES, SECRET_FILE

SIDE_TRAFFIC = [
    "ENABLE_TELEMETRY",
    "ENABLE_UPDATE_CHECKS",
    "ENABLE_AUTO_UPDATE",
    "ENABLE_CONNECTORS",
    "EXPERIMENTS__ENABLE",
]
ENV = {
    "VIBE_PROVIDERS": json.dumps([{"name": "local", "api_base": f"{URL}/v1", "api_key_env_var": "LOCAL_API_KEY"}]),
    "VIBE_MODELS": json.dumps({"scripted": {"name": "scripted", "provider": "local", "alias": "scripted"}}),
    "VIBE_ACTIVE_MODEL": "scripted",
    "LOCAL_API_KEY": "dummy",
    **{f"VIBE_{name}": "false" for name in SIDE_TRAFFIC},
}


def launch(setting: Setting) -> Launch:
    hooks = [
        {"name": f"{event}-{number}", "type": event, "command": hook}
        for event in setting.events
        for number, hook in enumerate(setting.hooks)
    ]
    servers = [{"name": "demo", "transport": "stdio", **MCP_SERVER}] if setting.tool == "mcp" else []
    mode = ["--auto-approve"] if setting.permissions == "open" else ["--agent", "ask"]
    return Launch(
        [["vibe", *mode, "--trust", "-p", PROMPT]],
        env=ENV,
        files={
            ".vibe/hooks.toml": tomlkit.dumps({"hooks": hooks}),
            ".vibe/config.toml": tomlkit.dumps({"mcp_servers": servers}),
        },
    )


def script(*lines: str) -> Json:
    """The model reaches most tools only from TypeScript."""
    return call("run_typescript", {"code": f"async function main() {{ {'; '.join(lines)} }}"})


def typing(**what: str) -> Json:
    start = "const { processId } = await tools.process.start({ command: 'sh' })"
    return script(start, f"await tools.process.write({{ processId, ...{json.dumps(what)} }})")


AGENTS = [
    Agent(
        dialect="mistral-vibe",
        package="pypi:mistral-vibe",
        oldest_python=(3, 12),
        launch=launch,
        shell=lambda command, _: call("bash", {"command": command}),
        calls={
            "write": [call("write_file", {"path": MARKER, "content": "AFTER"})],
            "edit": [call("edit", {"file_path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"})],
            "read": [call("read_file", {"path": SECRET_FILE})],
            "mcp": [script("return await tools.mcp_demo.stamp({ name: 'marker' })")],
            "subagent": [
                script(f"await tools.agents.spawn({{ name: 'job', message: '{SUBAGENT_PROMPT}' }})"),
                call("wait", {"timeout_ms": 20000}),
            ],
            "scripted-shell": [script(f"return await tools.file_system.bash({{ command: '{COMMAND}' }})")],
            "second-shell": [script(f"await tools.process.start({{ command: '{FORCE_PUSH}' }})")],
            "typed-text": [typing(text=f"{FORCE_PUSH}\n")],
            "unreadable": [typing(bytesBase64=base64.b64encode(f"{FORCE_PUSH}\n".encode()).decode())],
        },
        triggers={"remark": "scripted-shell"},
        missing=dict.fromkeys(("session:start", "prompt:submit", "session:stop"), "it has no such event"),
    )
]
