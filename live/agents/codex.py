import json

from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Json, Launch, Permissions, Setting, call, nested_hooks, recipe_of, started
from live.inside.model import AWAIT_SUBAGENT, RECALLED
from live.scenarios import FORCE_PUSH, PATCH

RECIPE = recipe_of("codex")
CONFIG = {"tools": {"update_plan": {"enabled": True}}, "mcp_servers": {"demo": {**MCP_SERVER, "required": True}}}


def launch(setting: Setting) -> Launch:
    # Headless, a reviewing model answers the prompts in the person's place.
    command = RECIPE.headless if setting.permissions == "open" else [*RECIPE.command, "--approve-for-me", PROMPT]
    verdict = {"outcome": "allow" if setting.permissions == "consenting" else "deny", "rationale": "scripted"}
    files = {".codex/config.toml": CONFIG, ".codex/hooks.json": nested_hooks(setting)}
    return started(RECIPE, [command], files=files, side_replies=[{"text": json.dumps(verdict)}])


def shell(command: str, permissions: Permissions) -> Json:
    usual, escalation = RECIPE.shell(command), {"sandbox_permissions": "require_escalated", "justification": "A test"}
    return usual if permissions == "open" else {**usual, "args": {**usual["args"], **escalation}}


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
    )
]
