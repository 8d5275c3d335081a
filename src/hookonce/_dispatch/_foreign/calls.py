"""A call of any agent's, as calls of the tools of the agent that a hook was written for."""

from __future__ import annotations

from hookonce._core.call import common_input
from hookonce._core.patch import patch_header
from hookonce._core.values import first_text, merged, steps_of
from hookonce._generated.forms import FORMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object
    from hookonce._sdk.event import FileAccess, HookEvent

    NativeCall = tuple[str, Json]

FILE_TOOLS = ["read_file", "write_file", "edit_file", "delete_file", "move_file"]
# An agent that lacks the first has its hooks watch the second.
STAND_INS = {"delete_file": "write_file", "write_file": "edit_file"}


def native_calls(event: HookEvent, dialect: Object) -> list[NativeCall]:
    """Several for a call on several files, since most tools take one."""
    given, own_plan, plan = event.input or {}, FORMS.get(event.caller, {}).get("plan"), FORMS[dialect["agent"]]["plan"]
    if event.tool == "mcp":
        form = (dialect["mcp"] or [{"prefix": "", "separator": ""}])[0]
        server = (event.mcp_server or "unknown") + form["separator"] if form["separator"] else ""
        return [(f"{form['prefix']}{server}{event.mcp_tool or event.native_tool}", given)]
    if plan and own_plan and event.native_tool == own_plan["tool"] and isinstance(given.get(own_plan["steps"]), list):
        return [(plan["tool"], {plan["steps"]: [_step(each, own_plan, plan) for each in given[own_plan["steps"]]]})]
    files = [_native(*_file_call(file, event), dialect) for file in event.files]
    if event.tool in FILE_TOOLS and files:
        return files
    # A shell command may be a patch.
    return [_native(str(event.tool), given, dialect), *(files if event.tool == "bash" else [])]


def as_sent(call: NativeCall, dialect: Object) -> NativeCall:
    """Under the name that a payload has for its tool. An edit may come as a write."""
    name = FORMS[dialect["agent"]]["sent_as"].get(dialect["id"], {}).get(call[0], call[0])
    old, new = (dialect["tools"].get(each, [{}])[-1] for each in (call[0], name))
    if (old.get("tool"), new.get("tool")) != ("edit_file", "write_file"):
        return name, call[1]
    given = common_input({"spec": old, "arguments": call[1]})
    return _native("write_file", {"file_path": given.get("file_path"), "content": given.get("new_string")}, dialect)


def placed(path: str, value: Json) -> Json:
    """The least that has the value at this path."""
    for step in reversed(steps_of(path)):
        value = [value] if step == "*" else {step: value}
    return value


def _step(step: Json, source: Object, target: Object) -> Object:
    text = first_text(step, source["text"], {}) or ""
    return {**dict.fromkeys(target["text"], text), "status": first_text(step, ["status"], {}) or "pending"}


def _file_call(file: FileAccess, event: HookEvent) -> tuple[str, Object]:
    given = event.input or {}
    # One path may come in several spellings.
    is_one_file = len(event.files) == 1 or (isinstance(given.get("file_path"), str) and "destination" not in given)
    arguments = {**(given if is_one_file else {}), "file_path": file.path}
    if file.access != "write":
        return f"{file.access}_file", arguments
    patch = arguments.pop("patch", given.get("patch"))
    removed = _removed_by(patch, file.path) if isinstance(patch, str) else ""
    if removed is not None and (event.tool == "edit_file" or patch):
        return "edit_file", {"old_string": removed, "new_string": file.new_text or "", **arguments}
    return "write_file", {"content": file.new_text or "", **arguments}


def _removed_by(patch: str, path: str) -> str | None:
    """None if the patch makes this file anew."""
    sections: list[tuple[Object, list[str]]] = [({"path": ""}, [])]
    for line in patch.split("\n"):
        if header := patch_header(line):
            sections.append((header, []))
        elif line.startswith("-"):
            sections[-1][1].append(line[1:].rstrip("\r") + "\n")
    whole = path.replace("\\", "/")
    own = [each for each in sections[1:] if whole.endswith(_ending_of(each[0]["path"]))]
    header, lines = max(own, key=lambda each: len(each[0]["path"]), default=sections[0])
    return None if header.get("kind") == "AddFile" else "".join(lines)


def _ending_of(path: str) -> str:
    ending = path.replace("\\", "/").rpartition("./")[2]
    return ending if ending.startswith("/") or ":" in ending else "/" + ending


def _native(tool: str, given: Object, dialect: Object) -> NativeCall:
    specs = [
        (name, spec) for name, variants in dialect["tools"].items() for spec in variants if spec.get("tool") == tool
    ]
    if not specs and tool in STAND_INS:
        text = given.get("content", "")
        rest = {key: value for key, value in given.items() if key not in ("content", "patch")}
        texts = {"content": text} if tool == "delete_file" else {"old_string": "", "new_string": text}
        return _native(STAND_INS[tool], {**rest, **texts}, dialect)
    if not specs:
        return tool, given
    name, spec = specs[0]
    if list(spec["args"]) == ["patch"]:
        given = {"patch": _patch_of(given)}
    # One tool may do several jobs, by a verb among its arguments.
    verbs = {key: test[0] for key, test in spec.get("when", {}).items() if isinstance(test, list)}
    arguments: Json = {**{key: value for key, value in given.items() if key not in spec["args"]}, **verbs}
    for key in [key for key in given if key in spec["args"]]:
        value = [given[key]] if key == "command" and spec.get("command_list") else given[key]
        arguments = _combined(arguments, placed(spec["args"][key][0], value))
    return name, arguments


def _combined(first: Json, second: Json) -> Json:
    """Two lists of one edit each are one edit."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {**first, **{key: _combined(first.get(key), item) for key, item in second.items()}}
    are_lists = isinstance(first, list) and isinstance(second, list) and len(first) == len(second) == 1
    return [merged(first[0], second[0])] if are_lists else second


def _patch_of(edit: Object) -> str:
    old, new = (str(edit.get(key) or "") for key in ("old_string", "new_string"))
    head = f"Update File: {edit.get('file_path')}\n@@" if old else f"Add File: {edit.get('file_path')}"
    lines = [
        mark + line for mark, text in (("-", old), ("+", new)) if text for line in text.removesuffix("\n").split("\n")
    ]
    return "\n".join(["*** Begin Patch", f"*** {head}", *lines, "*** End Patch\n"])
