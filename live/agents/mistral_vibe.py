import base64
import json

import tomlkit

from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call, recipe_of, started
from live.scenarios import COMMAND, FORCE_PUSH, MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("mistral-vibe")


def launch(setting: Setting) -> Launch:
    hooks = [
        {"name": f"{event}-{number}", "type": event, "command": hook}
        for event in setting.events
        for number, hook in enumerate(setting.hooks)
    ]
    servers = [{"name": "demo", "transport": "stdio", **MCP_SERVER}] if setting.tool == "mcp" else []
    command = RECIPE.headless if setting.permissions == "open" else [*RECIPE.command, "--agent", "ask"]
    files: dict[str, Json] = {".vibe/hooks.toml": {"hooks": hooks}, ".vibe/config.toml": {"mcp_servers": servers}}
    return started(RECIPE, [command], files={name: tomlkit.dumps(each) for name, each in files.items()})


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
        shell=lambda command, _: RECIPE.shell(command),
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
