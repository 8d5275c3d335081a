"""Whether a write to an agent's settings changes what its hooks need. Other settings are the agent's to edit."""

from __future__ import annotations

import importlib
import json
import re
from collections.abc import Iterator
from typing import Any

from hookonce import HookEvent
from hookonce._core.patch import patch_header
from hookonce._generated.locks import STARTS
from hookonce.paths import TouchedFile, resolve

Object = dict[str, Any]
LARGEST_SETTINGS = 8 * 2**20
# A settings file can set variables for hooks. These decide what the launcher runs, and what is logged.
OUR_VARIABLES = ["PATH", "HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA", "HOOKONCE_LOG", "BASH_ENV"]
COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)')
TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')
UNKNOWN = "may turn an agent's hooks off, and only a run would tell. To change another setting, use the tool for edits."


def change_to_hooks(event: HookEvent, file: TouchedFile, path: str, settings: Object) -> str | None:
    """What follows the file's name in the message. `path` and `settings` are its row of `FILES`."""
    try:
        with open(file.path, "rb") as stored:
            before = stored.read(LARGEST_SETTINGS).decode().removeprefix("\ufeff").replace("\r\n", "\n")
    except FileNotFoundError:
        before = ""
    except (OSError, ValueError):
        return UNKNOWN
    after = "" if file.access == "delete" else _text_after(event, file, before)
    if after is None:
        return UNKNOWN
    old, new = _parsed(before, path, settings) or {}, _parsed(after, path, settings)
    if new is None or any(not _is_of_kind(new, old, key, kind) for key, kind in settings.get("kinds", {}).items()):
        return "leaves settings that the agent cannot read, and then it runs none of their hooks."
    variables = {*OUR_VARIABLES, *(name for start in STARTS.values() for name in start["variables"])}
    for key in [*settings["keys"], *(["env", name] for name in sorted(variables))]:
        key = key[:1] if path.endswith(".yaml") else key
        if dict(_values(old, key)) != dict(_values(new, key)):
            return f"changes `{'.'.join(key)}`, which the agent's hooks depend on."
    return None


def _text_after(event: HookEvent, file: TouchedFile, before: str) -> str | None:
    given = event.input or {}
    if file.program is not None or event.tool == "mcp":
        return None
    if "patch" in given:
        edits = _edits_of_patch(str(given["patch"]), file.path, event.cwd)
    elif event.tool == "write_file":
        return file.new_text if "append" not in str(given.get("mode")) and not given.get("append") else None
    else:
        edits = [_edit(each) for each in given.get("edits") or given.get("replacements") or [given]]
    text = before
    for old, new in edits:
        if old is None or new is None:
            return None
        # An agent may match loosely, or change every place.
        if text.count(old) != 1 and (old or text):
            return None
        text = text.replace(old, new) if old else new
    return text if edits else None


def _edit(given: Any) -> tuple[Any, Any]:
    """Agents spell the two keys in many ways."""
    items = given.items() if isinstance(given, dict) else []
    old, new = ({value for key, value in items if key.startswith(x) and isinstance(value, str)} for x in ("old", "new"))
    return (old.pop(), new.pop()) if len(old) == len(new) == 1 else (None, None)


def _edits_of_patch(patch: str, path: str, cwd: str | None) -> list[tuple[Any, Any]]:
    hunks: list[list[str]] = []
    is_ours = False
    for line in patch.replace("\r\n", "\n").rstrip().split("\n"):
        if header := patch_header(line):
            is_ours = resolve(header["path"], cwd) == resolve(path)
            if is_ours and header["kind"] not in ("AddFile", "UpdateFile"):
                return []
        if is_ours and (header or line.startswith("@@")):
            hunks.append([])
        elif is_ours and not line.startswith("***"):
            hunks[-1].append(line)
    return [
        ("\n".join(x[1:] for x in hunk if x[:1] != "+"), "\n".join(x[1:] for x in hunk if x[:1] != "-"))
        for hunk in hunks
        if hunk
    ]


def _parsed(text: str, path: str, settings: Object) -> Object | None:
    """None if the agent could not read it. The runtime reads no YAML, so there each top key has its lines."""
    if path.endswith(".yaml"):
        blocks = [block.partition(":") for block in re.split(r"\n(?=[^\s#-])", "\n" + text)]
        return {key.strip("\"' "): [x[2].strip() for x in blocks if x[0] == key] for key, _, _ in blocks}
    try:
        if path.endswith(".toml"):
            # A bundle has no reader, and then the person is asked.
            return dict(importlib.import_module("hookonce._toml").loads(text))
        if settings.get("comments"):
            text = COMMENT.sub(lambda found: found[1] or "", text)
        if path.startswith(".vscode/"):
            text = TRAILING_COMMA.sub(lambda found: found[1] or "", text)
        value = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError, ImportError):
        return None
    return value if isinstance(value, dict) else None


def _is_of_kind(new: Object, old: Object, key: str, kind: str) -> bool:
    values = dict(_values(new, key.split(".")))
    return values == dict(_values(old, key.split("."))) or all(type(x).__name__ == kind for x in values.values())


def _values(value: Any, key: list[str], steps: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not key:
        yield steps, value
    for step, item in value.items() if key and isinstance(value, dict) else []:
        if key[0] in (step, "*"):
            yield from _values(item, key[1:], (*steps, step))
