"""Whether a hook is for an event and its tool."""

from __future__ import annotations

from hookonce._core.dialect import TOOL_EVENTS, load_dialect
from hookonce._generated.tables import ROUTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.subject import Subject
    from hookonce._json_text import Object
    from hookonce._project import Hook

DONE_BY_A_PATCH = ("write_file", "edit_file", "delete_file", "move_file")


def applies(hook: Hook, subject: Subject) -> bool:
    """In doubt it does: starting a hook for nothing is better than missing a call."""
    event = subject.event
    if event["event"] not in hook.events:
        return False
    return is_for_tool(hook.tools, event)


def is_for_tool(tools: list[str], event: Object) -> bool:
    if not tools or event["event"] not in TOOL_EVENTS or "nativeTool" not in event:
        return True
    return any(_is_call_of(tool, event) for tool in tools)


def tools_that_do(tool: str, dialect: Object) -> list[str]:
    """An agent's own names for all that does a common tool's work, such as a second shell or a patch."""
    names = [name for name, variants in dialect["tools"].items() if any(_does(each, tool) for each in variants)]
    return names + list(ROUTES.get(dialect["agent"], {}).get("also_match", {}).get(tool, []))


def _does(variant: Object, tool: str) -> bool:
    return bool(
        variant.get("tool") == tool
        or (tool == "mcp" and "wraps" in variant)
        or (tool == "bash" and "command" in variant["args"])
        or (tool in DONE_BY_A_PATCH and "patch" in variant["args"])
    )


def _is_call_of(tool: str, event: Object) -> bool:
    kind, _, name = tool.partition(":")
    if kind == "native":
        return _fits(event["nativeTool"], name)
    if name:
        return event["tool"] == "mcp" and _is_mcp_call_of(name, event)
    if tool == "bash" and event["caller"] == "unknown" and event["commands"]:
        return True  # its shell may have any name
    return tool == event["tool"] or event["nativeTool"] in tools_that_do(tool, load_dialect(event["dialect"]))


def _is_mcp_call_of(name: str, event: Object) -> bool:
    """Some agents name no server, and some join the two names so that they cannot be parted again."""
    server, tool = map(_spelt_alike, name.split("/", 1))
    if "mcpTool" not in event:
        return _fits(_spelt_alike(event["nativeTool"]), f"*{server}_*{tool}")
    is_server = "mcpServer" not in event or _fits(_spelt_alike(event["mcpServer"]), server)
    return is_server and _fits(_spelt_alike(event["mcpTool"]), tool)


def _spelt_alike(name: str) -> str:
    """Agents put `_` for letters that a model's API does not take in a name."""
    return "".join([letter if letter.isalnum() or letter == "*" else "_" for letter in name.lower()])


def _fits(text: str, pattern: str) -> bool:
    if "*" not in pattern:
        return text == pattern
    from hookonce.paths._wildcards import name_fits

    return name_fits([None if letter == "*" else (False, letter * 2) for letter in pattern], text, False)
