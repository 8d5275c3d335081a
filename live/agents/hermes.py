from dataclasses import replace

from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import MCP_SERVER, PERSON, Agent, Json, Launch, Setting, call, installing, recipe_of, started
from live.inside.model import AWAIT_SUBAGENT, RECALLED
from live.scenarios import COMMAND, FORCE_PUSH, MARKER, NOTES, PATCH, SECRET_FILE

RECIPE = recipe_of("hermes")
COMMANDS = {
    "open": RECIPE.headless,
    "refusing": [*RECIPE.command, "-Q", "-q", PROMPT],
    # With -q it never shows its question.
    "consenting": [*PERSON, "--type", "\u276f", PROMPT, "Allow once", *RECIPE.command],
}


def start(setting: Setting, hooks: Json, first: list[list[str]]) -> Launch:
    config = {
        "approvals": {"mode": "manual", "timeout": 60 if setting.permissions == "consenting" else 1},
        "mcp_servers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {},
        **hooks,
    }
    return started(RECIPE, [*first, COMMANDS[setting.permissions]], files={".hermes/config.yaml": config})


def launch(setting: Setting) -> Launch:
    hooks = {event: [{"command": hook} for hook in setting.hooks] for event in setting.events}
    return start(setting, {"hooks": hooks}, [])


def launch_with_plugin(setting: Setting) -> Launch:
    return start(setting, {}, installing("hermes", setting))


COMMAND_HOOKS = Agent(
    dialect="hermes",
    package="pypi:hermes-agent[mcp]",
    launch=launch,
    shell=lambda command, _: RECIPE.shell(command),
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
PLUGIN = replace(
    COMMAND_HOOKS,
    dialect="hermes-bridge",
    launch=launch_with_plugin,
    calls={
        **COMMAND_HOOKS.calls,
        "script": [call("execute_code", {"code": f"import hermes_tools\nprint(hermes_tools.terminal({COMMAND!r}))"})],
        "cd": [call("terminal", {"command": "mkdir sub && cd sub"}), call("write_file", {"path": "a", "content": "A"})],
    },
    permissions=("open", "refusing", "consenting"),
    shows_notices=True,
)
AGENTS = [COMMAND_HOOKS, PLUGIN]
