"""Looking things up in one dialect's table: its fields, its events and its tools' names."""

from __future__ import annotations

from hookonce._core.values import first_text, first_value, first_variant, is_like, matches, present
from hookonce._generated.tables import DIALECT_TABLES
from hookonce._json_text import from_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

GATES = ["tool:before", "permission:request"]
STOPS = ["turn:stop", "agent:stop"]
TOOL_EVENTS = ["tool:before", "permission:request", "tool:after"]


def load_dialect(dialect_id: str) -> Object:
    table: Object = from_table(DIALECT_TABLES[dialect_id])
    return table


def field_text(payload: Object, fields: Object, name: str) -> str | None:
    return first_text(payload, fields.get(name, []), {})


def native_event(payload: Object, dialect: Object) -> str | None:
    """The agent's name for this event: as sent, or else as the payload's fields show it."""
    fields = dialect["fields"]
    sent = field_text(payload, fields, "nativeEvent")
    if sent is not None:
        return sent
    for name, pattern in dialect["nameless"].items():
        if matches(payload, pattern):
            return str(name)
    if field_text(payload, fields, "nativeTool") is None:
        return None
    has_result = first_value(payload, fields.get("output", []) + fields.get("error", [])) is not None
    return native_name_of("tool:after" if has_result else "tool:before", dialect)


def native_name_of(event: str, dialect: Object) -> str | None:
    for name, variants in dialect["events"].items():
        if any(variant["event"] == event for variant in variants):
            return str(name)
    return None


def event_entry(payload: Object, dialect: Object, name: str | None) -> Object:
    """The data's entry for a native event. Every dialect ends with `*`, which takes any name."""
    events = dialect["events"]
    entry = first_variant(events.get(name or "", []), payload)
    if entry is not None:
        return entry
    # A guess from the name's look is a tool event only if a tool is named.
    has_tool = field_text(payload, dialect["fields"], "nativeTool") is not None
    guesses: list[Object] = [
        variant
        for wanted, variants in events.items()
        if "*" in wanted and is_like(name or "", wanted)
        for variant in variants
        if has_tool or variant["event"] not in TOOL_EVENTS
    ]
    return guesses[0]


def fields_of(dialect: Object, entry: Object) -> Object:
    fields: Object = dialect["fields"]
    return {**fields, **entry["fields"]} if "fields" in entry else fields


def mcp_names(tool_name: str, dialect: Object) -> Object | None:
    """What an MCP tool's name tells of its server and its own name, or None for any other tool."""
    for form in dialect["mcp"]:
        prefix = form.get("prefix", "")
        separator = form.get("separator", "")
        rest = tool_name[len(prefix) :]
        if not tool_name.startswith(prefix) or (prefix == "" and separator not in rest):
            continue
        if separator == "" or separator not in rest:
            return {"mcpTool": rest}
        server = rest[: rest.find(separator)]
        tool = rest[len(server) + len(separator) :]
        # A single `-` or `_` is also common inside either name.
        if len(separator) == 1 and separator in tool:
            return {}
        return present({"mcpServer": server or None, "mcpTool": tool or None})
    return None


def may_hide_a_gate(payload: Object, dialect: Object) -> bool:
    """A tool call under an event name that the dialect lacks. Read in that dialect, it could not be blocked."""
    is_known = (native_event(payload, dialect) or "") in dialect["events"]
    return not is_known and field_text(payload, dialect["fields"], "nativeTool") is not None


def recognises(payload: Object, dialect: Object) -> bool:
    """Whether the dialect has the payload's event, and its tool if it names one."""
    tool_name = field_text(payload, dialect["fields"], "nativeTool")
    if (native_event(payload, dialect) or "") not in dialect["events"]:
        return False
    return tool_name is None or tool_name in dialect["tools"] or mcp_names(tool_name, dialect) is not None
