"""Putting the changes of a `modify` back into the agent's own arguments."""

from __future__ import annotations

from hookonce._core.call import argument_texts, common_input, native_key
from hookonce._core.values import steps_of, texts_at, unpacked
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Json, Object

# A known tool that was not given one of these has no use for it, and would run as if unchanged.
ESSENTIAL_KEYS = ["command", "file_path", "content", "old_string", "new_string", "patch"]


def differences(old: Object, new: Object) -> Object:
    return {key: value for key, value in new.items() if key not in old or not is_same(value, old[key])}


def is_same(one: Json, other: Json) -> bool:
    """Whatever the order of keys, which some languages lose. Not `==`, because in Python true equals 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        keys = list(one)
        if len(one) != len(other) or any(key not in other for key in keys):
            return False
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        keys = list(range(len(one)))
    else:
        return to_json(one) == to_json(other)
    # A plain loop, so that the deepest input stays within Python's limit of recursion.
    for key in keys:  # noqa: SIM110
        if not is_same(one[key], other[key]):
            return False
    return True


def changes_of(call: Object, wanted: Object) -> Object:
    return differences(common_input(call), wanted)


def rewritten_arguments(call: Object, changes: Object) -> Json:
    """The whole native arguments after the changes, or None if the agent would not run them as meant."""
    spec = call["spec"]
    arguments = call["arguments"]
    for key, value in changes.items():
        arguments = with_change({**call, "arguments": arguments}, key, value)
        if arguments is None:
            return None
    if not isinstance(arguments, dict):
        return arguments if isinstance(arguments, str) and spec.get("takes_text") else None
    if "modifiable" in spec and any(key not in spec["modifiable"] for key in native_changes(call, arguments)):
        return None
    return arguments


def wrapped_again(call: Object, arguments: Json) -> Json:
    return {**call["wrapper"], call["wrapped_at"]: arguments} if "wrapper" in call else arguments


def native_changes(call: Object, arguments: Object) -> Object:
    return differences(call["arguments"] if isinstance(call["arguments"], dict) else {}, arguments)


def with_change(call: Object, key: str, value: Json) -> Json:
    spec = call["spec"]
    arguments = call["arguments"]
    paths = spec["args"].get(key, []) if "tool" in spec else []
    texts = argument_texts(call, key) if len(paths) > 0 else []
    if key in ESSENTIAL_KEYS and len(spec["args"]) > 0 and "tool" in spec and len(texts) == 0:
        return None
    if len(paths) == 0:
        return {**arguments, key: value} if isinstance(arguments, dict) else None
    if not isinstance(value, str):
        return None
    if key == "command":
        return with_command(arguments, paths, value, spec.get("command_list", False))
    if len(texts) > 1:
        return None
    used = [path for path in paths if len(texts_at(arguments, [path])) > 0]
    return with_text(arguments, steps_of((used + paths)[0]), value)


def with_command(arguments: Json, paths: list[str], command: str, is_list: bool) -> Object:
    """One command in place of all that there were, under any of their spellings."""
    spellings = [native_key(path) for path in paths] + (["args"] if is_list else [])
    sent = arguments if isinstance(arguments, dict) else {}
    kept = {key: value for key, value in sent.items() if key == spellings[0] or key not in spellings}
    return {**kept, spellings[0]: [command] if is_list else command}


def with_text(value: Json, steps: list[str], text: str) -> Json:
    if len(steps) == 0:
        return text
    container = unpacked(value)
    rest = steps[1:]
    if steps[0] != "*":
        sent = container if isinstance(container, dict) else {}
        return {**sent, steps[0]: with_text(sent.get(steps[0]), rest, text)}
    if not isinstance(container, list) or len(container) == 0:
        return with_text(container, rest, text)
    return [with_text(item, rest, text) if texts_at(item, [".".join(rest)]) else item for item in container]
