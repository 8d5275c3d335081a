import json

from live.agent import MCP_SERVER, Agent, Json, Launch, Permissions, Setting, call, nested_hooks
from live.inside.model import AWAIT_SUBAGENT, PROMPT, RECALLED, SUBAGENT_PROMPT, URL
from live.scenarios import FORCE_PUSH, PATCH

CONFIG = f"""
model = "gpt-5.5"
model_provider = "local"
analytics.enabled = false
features.plugins = false
tools.update_plan.enabled = true
model_providers.local = {{ name = "local", base_url = "{URL}/v1", env_key = "DUMMY_KEY", wire_api = "responses" }}
mcp_servers.demo = {{ command = "{MCP_SERVER["command"]}", args = {json.dumps(MCP_SERVER["args"])}, required = true }}
"""


def launch(setting: Setting) -> Launch:
    # Headless, a reviewing model answers the prompts in the person's place.
    approvals = "--dangerously-bypass-approvals-and-sandbox" if setting.permissions == "open" else "--approve-for-me"
    verdict = {"outcome": "allow" if setting.permissions == "consenting" else "deny", "rationale": "scripted"}
    return Launch(
        [["codex", "exec", "--skip-git-repo-check", "--trust", "--dangerously-bypass-hook-trust", approvals, PROMPT]],
        env={"DUMMY_KEY": "dummy"},
        files={".codex/config.toml": CONFIG, ".codex/hooks.json": nested_hooks(setting)},
        side_replies=[{"text": json.dumps(verdict)}],
    )


def shell(command: str, permissions: Permissions) -> Json:
    escalation = {"sandbox_permissions": "require_escalated", "justification": "A test"}
    return call("exec_command", {"cmd": command, "login": False, **({} if permissions == "open" else escalation)})


AGENTS = [
    Agent(
        dialect="codex",
        package="npm:@openai/codex",
        launch=launch,
        shell=shell,
        calls={
            "unhooked": [
                call("exec_command", {"cmd": "sh", "tty": True, "yield_time_ms": 500}),
                call("write_stdin", {"session_id": RECALLED, "chars": f"{FORCE_PUSH}\n"}, recall=r"session ID (\d+)"),
            ],
            "patch": [call("apply_patch", PATCH)],
            "mcp": [call("stamp", {"name": "marker"}, namespace="mcp__demo")],
            "subagent": [call("spawn_agent", {"message": SUBAGENT_PROMPT}, namespace="multi_agent_v1"), AWAIT_SUBAGENT],
        },
        permissions=("open", "refusing", "consenting"),
        side_mark="APPROVAL REQUEST",
    )
]
