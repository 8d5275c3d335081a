from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import HOME, MCP_SERVER, PERSON, Agent, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import FORCE_PUSH, MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("qwen-code")
# Headless, a command that needs a prompt is refused before any hook sees it.
ON_A_TERMINAL = ["Yes, allow once", "qwen", "--approval-mode", "default", "-i", PROMPT]
ENV = {"NODE_COMPILE_CACHE": f"{HOME}/.cache/node", "BASH_ENV": f"{HOME}/linger.sh"}
# It stops reading when a command exits, and so can lose the output of a quick one. Hooks do not get this variable.
LINGER = '[ -z "$QWEN_CODE" ] || trap "sleep 1.5" EXIT\n'
COMMANDS = {
    "open": RECIPE.headless,
    "refusing": [*PERSON, "--refuse", *ON_A_TERMINAL],
    "consenting": [*PERSON, *ON_A_TERMINAL],
}


def launch(setting: Setting) -> Launch:
    settings = {"mcpServers": {"demo": MCP_SERVER} if setting.tool == "mcp" else {}, **nested_hooks(setting)}
    return started(RECIPE, [COMMANDS[setting.permissions]], ENV, {".qwen/settings.json": settings, "linger.sh": LINGER})


JOB = {"description": "Job", "prompt": SUBAGENT_PROMPT, "subagent_type": "general-purpose", "run_in_background": False}
AGENTS = [
    Agent(
        dialect="qwen-code",
        package="npm:@qwen-code/qwen-code",
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command),
        calls={
            "second-shell": [call("monitor", {"command": FORCE_PUSH, "description": "Watch"})],
            "write": [call("write_file", {"file_path": MARKER, "content": "AFTER"})],
            "edit": [
                call("read_file", {"file_path": NOTES}),
                call("edit", {"file_path": NOTES, "old_string": "BEFORE", "new_string": "AFTER"}),
            ],
            "read": [call("read_file", {"file_path": SECRET_FILE})],
            "mcp": [call("mcp__demo__stamp", {"name": "marker"})],
            "subagent": [call("agent", JOB)],
        },
        permissions=("open", "refusing", "consenting"),  # a deny rule acts before any hook
        triggers={"PostToolUseFailure": "failing-shell"},
        allow_cancels_deny=True,
        shows_notices=True,
        missing={"session:stop": "it does not fire with -p"},
    )
]
