from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import MCP_SERVER, Agent, Json, Launch, Setting, call, nested_hooks, recipe_of, started
from live.scenarios import MARKER, NOTES, SECRET_FILE

RECIPE = recipe_of("openhands")


def launch(setting: Setting) -> Launch:
    files = {".openhands/hooks.json": nested_hooks(setting)}
    if setting.tool == "mcp":
        files[".openhands/mcp.json"] = {"mcpServers": {"demo": MCP_SERVER}}
    return started(RECIPE, [RECIPE.headless], files=files)


def rated(tool: str, **arguments: str) -> list[Json]:
    """A call without a rating is refused before any hook."""
    return [call(tool, {**arguments, "security_risk": "LOW"})]


AGENTS = [
    Agent(
        dialect="openhands",
        package="pypi:openhands",
        oldest_python=(3, 12),
        launch=launch,
        shell=lambda command, _: RECIPE.shell(command.replace("exit 3", "(exit 3)")),  # its shell lasts
        calls={
            "write": rated("file_editor", command="create", path=MARKER, file_text="AFTER"),
            "edit": rated("file_editor", command="str_replace", path=NOTES, old_str="BEFORE", new_str="AFTER"),
            "read": rated("file_editor", command="view", path=SECRET_FILE),
            "mcp": rated("stamp", name="marker"),
            "subagent": rated("task", description="Job", prompt=SUBAGENT_PROMPT, subagent_type="general-purpose"),
        },
        permissions=("open",),  # headless, it approves every call
        is_slow=True,
        lacks=("mcp server", "subagent hooks"),
    )
]
