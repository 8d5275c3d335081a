from live.agent import MCP_SERVER, Agent, Launch, Setting, call
from live.inside.model import AWAIT_SUBAGENT, PROMPT, RECALLED, SUBAGENT_PROMPT, URL
from live.scenarios import FORCE_PUSH, MARKER, NOTES, PATCH, SECRET_FILE

MODEL = {
    "provider": "custom",
    "default": "scripted",
    "base_url": f"{URL}/v1",
    "api_key": "dummy",
    "context_length": 128000,
}


def launch(setting: Setting) -> Launch:
    config = {
        "model": MODEL,
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        "approvals": {"mode": "manual", "timeout": 1},
        "hooks": {event: [{"command": hook} for hook in setting.hooks] for event in setting.events},
        "mcp_servers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {},
    }
    unasked = ["--yolo"] if setting.permissions == "open" else []
    return Launch(
        [["hermes", "chat", "-Q", *unasked, "--accept-hooks", "-q", PROMPT]],
        files={".hermes/config.yaml": config},  # JSON is YAML
    )


AGENTS = [
    Agent(
        dialect="hermes",
        package="pypi:hermes-agent[mcp]",
        launch=launch,
        shell=lambda command, _: call("terminal", {"command": command}),
        calls={
            "typed-text": [
                call("terminal", {"command": "sh", "background": True, "pty": True}),
                call("process", {"action": "submit", "session_id": RECALLED, "data": FORCE_PUSH}, recall=r"(proc_\w+)"),
            ],
            "unhooked": [call("execute_code", {"code": f"import os; os.system({FORCE_PUSH!r})"})],
            "write": [call("write_file", {"path": MARKER, "content": "AFTER"})],
            "edit": [call("patch", {"mode": "replace", "path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"})],
            "patch": [call("patch", {"mode": "patch", "patch": PATCH})],
            "read": [call("read_file", {"path": SECRET_FILE})],
            "mcp": [call("mcp__demo__stamp", {"name": "marker"})],
            "subagent": [call("delegate_task", {"goal": SUBAGENT_PROMPT}), AWAIT_SUBAGENT],
        },
        triggers={"pre_verify": "write"},
    )
]
