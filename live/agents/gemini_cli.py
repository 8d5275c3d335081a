from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import MARKER, MISSING_FILE, NOTES, SECRET_FILE

RULE = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{}"\ndecision = "{}"\npriority = 900\n'
# Headless, the shell tool is offered only if some command is allowed.
POLICIES = {"open": "", "refusing": RULE.format("echo", "allow"), "forbidden": RULE.format("touch", "deny")}
RECIPE = recipe_of("gemini-cli")


def launch(setting: Setting) -> Launch:
    command = [*RECIPE.command, "--approval-mode", "default"] if setting.permissions == "refusing" else RECIPE.headless
    settings = {"mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}, **nested_hooks(setting)}
    rules = POLICIES[setting.permissions]
    return started(RECIPE, [command], files={".gemini/settings.json": settings, ".gemini/policies/rules.toml": rules})


AGENTS = [
    Agent(
        dialect="gemini-cli",
        package="npm:@google/gemini-cli",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "write": [call("write_file", {"file_path": MARKER, "content": "AFTER"})],
            "edit": [
                call(
                    "replace",
                    {"file_path": NOTES, "instruction": "Edit", "old_string": "BEFORE", "new_string": "AFTER"},
                )
            ],
            "read": [call("read_file", {"file_path": SECRET_FILE})],
            "failing-read": [call("read_file", {"file_path": MISSING_FILE})],
            "mcp": [call("mcp_demo_stamp", {"name": "marker"})],
            "subagent": [call("invoke_agent", {"agent_name": "generalist", "prompt": SUBAGENT_PROMPT})],
        },
        permissions=("open", "refusing", "forbidden"),
        subagent_end=call("complete_task", {"result": {"response": "done"}}),
        triggers={"remark-on-failure": "failing-read"},
        shows_notices=True,
    )
]
