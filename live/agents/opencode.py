"""OpenCode, and its fork Kilo Code."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from hookonce._live.model import PROMPT, SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call, installing, recipe_of, started
from live.scenarios import FORCE_PUSH, MARKER, MISSING_FILE, NOTES, PATCH, SECRET_FILE

# The client ends with the first turn, so the server then gets a while for another.
SERVED = """"$0" serve --port 4096 > /exchange/server.txt 2>&1 &
until grep -q listening /exchange/server.txt; do sleep 0.2; done
"$0" "$@" --attach http://127.0.0.1:4096; sleep 8"""
RULES = {"open": "allow", "refusing": "ask", "consenting": "ask", "forbidden": {"*": "allow", "chmod *": "deny"}}


def launch(caller: str, setting: Setting) -> Launch:
    recipe, config = recipe_of(caller), Json(permission={"bash": RULES[setting.permissions]})
    if setting.tool == "patch":  # the name picks the tools
        config.update(provider={"local": {"models": {"gpt-5": {}}}}, model="local/gpt-5")
    if setting.tool == "mcp":
        config["mcp"] = {"demo": {"type": "local", "command": [MCP_SERVER["command"], *MCP_SERVER["args"]]}}
    consent = ["--auto"] if setting.permissions != "refusing" else []
    command = [*recipe.command, *consent, *PROMPT.split()]
    commands = [*installing(caller, setting), ["sh", "-c", SERVED, *command] if setting.tool == "served" else command]
    return started(recipe, commands, files={f".config/{caller}/{caller}.json": config})


OPENCODE = Agent(
    dialect="opencode",
    package="npm:opencode-ai",
    launch=partial(launch, "opencode"),
    shell=lambda command, _: recipe_of("opencode").shell(command),
    calls={
        "write": [call("write", {"filePath": MARKER, "content": "AFTER"})],
        "edit": [call("edit", {"filePath": NOTES, "oldString": "BEFORE", "newString": "AFTER"})],
        "patch": [call("apply_patch", {"patchText": PATCH})],
        "read": [call("read", {"filePath": SECRET_FILE})],
        "failing-read": [call("read", {"filePath": MISSING_FILE})],
        "mcp": [call("demo_stamp", {"name": "marker"})],
        "subagent": [call("task", {"description": "Help", "prompt": SUBAGENT_PROMPT, "subagent_type": "general"})],
    },
    permissions=("open", "refusing", "consenting", "forbidden"),
    shows_notices=True,
)
BACKGROUND = call("background_process", {"action": "start", "command": FORCE_PUSH, "description": "Watch"})
KILO = replace(
    OPENCODE,
    dialect="kilo",
    package="npm:@kilocode/cli-linux-x64",
    launch=partial(launch, "kilo"),
    calls={**OPENCODE.calls, "second-shell": [BACKGROUND]},
    triggers={"session.idle": "served"},
    lacks=("headless stop",),
    is_slow=True,
)
AGENTS = [OPENCODE, KILO]
