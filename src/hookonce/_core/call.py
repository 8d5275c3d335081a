"""A tool call: which tool it is, and its arguments under the common keys."""

from __future__ import annotations

from hookonce._core.commands import script_in, scripts_in, without_patches
from hookonce._core.dialect import field_text, fields_of, mcp_names
from hookonce._core.values import (
    copied,
    first_text,
    first_value,
    first_variant,
    present,
    steps_of,
    texts_at,
    unpacked,
    values_at,
)
from hookonce._json_text import SPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

# Where a call has several of these, a guard should see them all. Of paths, `files` has the rest.
JOINED_KEYS = ["command", "old_string", "new_string", "pattern", "url"]


def find_call(payload: Object, dialect: Object, entry: Object) -> Object | None:
    """The call that a payload holds: `name` and `arguments` as the agent has them, `spec` and `mcp` from the data."""
    fields = fields_of(dialect, entry)
    implied = entry.get("call", {})
    name = implied.get("tool") or field_text(payload, fields, "nativeTool")
    if "args" in implied:
        sent = present({key: first_value(payload, [path]) for key, path in implied["args"].items()})
    else:
        sent = first_value(payload, fields.get("input", []))
    if name is None:
        return None
    arguments = arguments_of(sent, dialect)
    told = present({key: field_text(payload, fields, key) for key in ["mcpServer", "mcpTool"]})
    spec = None if "mcpTool" in told else first_variant(dialect["tools"].get(name, []), arguments)
    if spec is not None and "wraps" in spec:
        return unwrapped_call(name, arguments, spec["wraps"], dialect)
    if spec is not None:
        return {"name": name, "arguments": arguments, "spec": spec, "mcp": {}}
    named = mcp_names(name, dialect)
    if named is None and "mcpTool" not in told:
        other = first_variant(dialect["tools"].get("*", []), arguments)
        return {"name": name, "arguments": arguments, "spec": other or {"args": {}}, "mcp": {}}
    call = mcp_call(name, arguments, {**(named or {}), **told})
    key = dialect["mcp_arguments"]
    if key == "" or not isinstance(arguments, dict) or key not in arguments:
        return call
    return {**call, "arguments": arguments_of(arguments[key], dialect), "wrapper": arguments, "wrapped_at": key}


def mcp_call(name: str, arguments: Json, names: Object) -> Object:
    return {"name": name, "arguments": arguments, "spec": {"tool": "mcp", "args": {}}, "mcp": names}


def unwrapped_call(name: str, arguments: Json, wraps: Object, dialect: Object) -> Object:
    names = {
        "mcpServer": first_text(arguments, [wraps["server"]], {}),
        "mcpTool": first_text(arguments, [wraps["tool"]], {}),
    }
    return mcp_call(name, arguments_of(first_value(arguments, [wraps["input"]]), dialect), present(names))


def arguments_of(sent: Json, dialect: Object) -> Json:
    arguments = unpacked(sent)
    if arguments is None:
        return {}
    if not isinstance(arguments, dict):
        return arguments
    return {key: value for key, value in arguments.items() if key not in dialect["not_arguments"]}


def is_cut_off(call: Object) -> bool:
    """The arguments, or a list of paths or edits among them, start as JSON in a string and do not parse."""
    arguments = call["arguments"]
    starts = {
        "" if path.startswith("*") else native_key(path): True
        for key, paths in call["spec"]["args"].items()
        for path in paths
        if ".*." in path or ("*" in path and key in ["file_path", "path"])
    }
    lists = [arguments if start == "" else unpacked(first_value(arguments, [start])) for start in starts]
    return starts_with(arguments, "{", ['"']) or any(starts_with(each, "[", ['"', "{"]) for each in lists)


def starts_with(value: Json, bracket: str, followers: list[str]) -> bool:
    start = value.lstrip(SPACE) if isinstance(value, str) else ""
    return start.startswith(bracket) and start[1:].lstrip(SPACE)[:1] in followers


def as_list_if_numbered(arguments: Json) -> Json:
    """A bare list comes as `{"0": …, "1": …}` from an agent that makes an object of every call."""
    if isinstance(arguments, dict) and "0" in arguments:
        numbers = [str(number) for number in range(len(arguments))]
        if all(number in arguments for number in numbers):
            return [arguments[number] for number in numbers]
    return arguments


def argument_texts(call: Object, key: str) -> list[str]:
    """Every text that the call gives for a common key, under any of the tool's spellings."""
    spec = call["spec"]
    paths = spec["args"].get(key, [])
    if len(paths) == 0:
        return []
    arguments = as_list_if_numbered(call["arguments"])
    if key != "command":
        return texts_at(arguments, paths)
    if spec.get("command_list"):
        return scripts_in(arguments)
    hits = [hit for path in paths for hit in values_at(arguments, path)] if isinstance(arguments, dict) else [arguments]
    scripts = [script for hit in hits for script in script_in(hit)]
    # What a shell tool is given runs, even if it looks like a patch.
    return scripts if spec.get("tool") == "bash" else without_patches(scripts)


def native_key(path: str) -> str:
    return ([step for step in steps_of(path) if step != "*"] + [""])[0]


def common_input(call: Object) -> Object:
    """The arguments with the common keys in place of the tool's own. All else stays as sent."""
    spec = call["spec"]
    arguments = call["arguments"]
    sent: Object = copied(arguments) if isinstance(arguments, dict) else {}
    if "tool" not in spec:
        return sent if isinstance(arguments, dict) else {"input": copied(arguments)}
    common = {}
    renamed = {}
    for key, paths in spec["args"].items():
        texts = argument_texts(call, key)
        if len(texts) > 0:
            common[key] = "\n".join(texts) if key in JOINED_KEYS else texts[0]
            for path in paths:
                # A list or an object holds more than the common key shows, so it stays.
                if key == "command" or isinstance(sent.get(native_key(path)), str):
                    renamed[native_key(path)] = key
    return {**{renamed.get(key, key): value for key, value in sent.items()}, **common}
