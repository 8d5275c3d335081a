from live.agent import MCP_SERVER, Agent, Launch, Setting, call, nested_hooks
from live.inside.model import PROMPT, SUBAGENT_PROMPT, URL
from live.scenarios import MARKER, MISSING_FILE, NOTES, SECRET_FILE

RULE = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{}"\ndecision = "{}"\npriority = 900\n'
# Headless, the shell tool is offered only if some command is allowed.
POLICIES = {"open": "", "refusing": RULE.format("echo", "allow"), "forbidden": RULE.format("touch", "deny")}


def launch(setting: Setting) -> Launch:
    mode = "default" if setting.permissions == "refusing" else "yolo"
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {},
        **nested_hooks(setting),
    }
    return Launch(
        [["gemini", "-m", "gemini-2.5-pro", "--approval-mode", mode, "-p", PROMPT]],
        env={
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        },
        files={".gemini/settings.json": settings, ".gemini/policies/rules.toml": POLICIES[setting.permissions]},
    )


AGENTS = [
    Agent(
        dialect="gemini-cli",
        package="npm:@google/gemini-cli",
        launch=launch,
        shell=lambda command, _: call("run_shell_command", {"command": command}),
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
