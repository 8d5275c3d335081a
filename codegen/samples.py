"""What `hookonce check` knows of each agent: corpus payloads with slots in them. And how each reads an output.

No list says which payload serves for what. Each is tried, and kept if the core reads back what was put in.
"""

from __future__ import annotations

import json
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from codegen import GENERATED
from codegen.data import UNKNOWN, Data
from codegen.python_tables import python_tables
from codegen.tables import dialect_tables

Object = dict[str, Any]
Samples = dict[str, dict[str, Object]]
PROJECT = "/home/dev/project"
WRITERS = ["write_file", "edit_file"]
# For each kind of sample: its event, and the tools that may serve, the best first.
KINDS: dict[str, tuple[str, list[Any]]] = {
    "shell": ("tool:before", ["bash"]),
    "write": ("tool:before", WRITERS),
    "edit": ("tool:before", WRITERS[::-1]),
    "mcp": ("tool:before", ["mcp"]),
    "read": ("tool:before", ["read_file"]),
    "output": ("tool:after", ["bash"]),
    "written": ("tool:after", WRITERS),
    "prompt": ("prompt:submit", [None]),
    "start": ("session:start", [None]),
    "stop": ("turn:stop", [None]),
}
TRIAL = {
    "project": "/trial",
    "session": "trial-session",
    "command": 'trial "command"',
    "path": "/trial/file",
    "content": "trial content\n",
    "output": 'trial "output"',
    "prompt": "trial prompt",
    "again": True,
    "server": "trialserver",
    "tool": "trialtool",
    "arguments": {"trial": "argument"},
}
# A shorter text, such as a made-up session id, may occur inside another by chance.
SHORTEST_PART = 8
HEAD = f'''# {GENERATED}
"""From agents/ and conformance/payloads/, for `hookonce check`."""

from typing import Any
'''


def agent_samples(root: Path, data: Data) -> Samples:
    # The core must read with the tables that are being built, not with those on the disk.
    with mock.patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.partition(".")[0] == "hookonce"]:
            del sys.modules[name]
        tables = sys.modules["hookonce._generated.tables"] = types.ModuleType("tables")
        exec(python_tables(data), vars(tables))
        return {
            agent: dict(_samples(root, agent, file.installed_dialect().id, file.variables))
            for agent, file in data.agents.items()
            if agent != UNKNOWN
        }


def usual_payloads(samples: Samples) -> str:
    """For TypeScript, whose first hook runs them so that their code is in its cache."""
    first = next(iter(samples.values()))
    payloads = [json.dumps(each["payload"]) for kind, each in first.items() if kind in ("shell", "written")]
    texts = "".join(f"  {json.dumps(payload)},\n" for payload in payloads)
    return f"// {GENERATED}\nexport const USUAL_PAYLOADS = [\n{texts}];\n"


def samples_module(samples: Samples, data: Data) -> str:
    lines = [HEAD, "# By caller, in the dialect that `hookonce sync` registers.", "SAMPLES: dict[str, Any] = {"]
    for agent, kinds in samples.items():
        lines += [f"    {agent!r}: {{", *(f"        {kind!r}: {each!r}," for kind, each in kinds.items()), "    },"]
    lines += ["}", "", "NAMES = " + repr({agent: listing.name for agent, listing in data.listings.items()})]
    return "\n".join([*lines, ""])


def readings_module(data: Data) -> str:
    lines = [f'# {GENERATED}\n"""How each agent reads what a hook prints."""\n\nfrom typing import Any']
    lines += ["", "BRIDGED: list[str] = " + repr([file.bridge.dialect for file in data.agents.values() if file.bridge])]
    lines += ["", "# By dialect: codegen/model.py describes a rule.", "READINGS: dict[str, list[Any]] = {"]
    for _, each in data.dialects():
        if each.reading:
            lines += [
                f"    {each.id!r}: [",
                *(f"        {rule.model_dump(exclude_none=True)!r}," for rule in each.reading),
                "    ],",
            ]
    known = {key for _, each in data.dialects() for rule in each.reading for key in rule.known_keys or []}
    known |= {
        key
        for table in dialect_tables(data).values()
        for each in table["templates"].values()
        for key in each.get("stdout", {})
    }
    return "\n".join(
        [*lines, "}", "", "# The keys that an answer has under some agent.", f"KNOWN_KEYS = {sorted(known)!r}", ""]
    )


def _samples(root: Path, agent: str, dialect: str, variables: list[str]) -> Iterator[tuple[str, Object]]:
    candidates = []
    for path in sorted(root.glob(f"conformance/payloads/{agent}/*.json"), key=lambda path: (len(path.name), path.name)):
        file = json.loads(path.read_bytes())
        env = {key: text for key, text in file["env"].items() if key in variables or key.endswith("_PROJECT_DIR")}
        sample = {"payload": file["stdin"], "env": {**env, "HOOKONCE_CALLER": agent}}
        event = _event(sample)
        is_plain = not (event.get("isSubagent") or event.get("error") or event.get("reason") == "aborted")
        if event.get("dialect") == dialect and is_plain:
            candidates.append((event, sample, file["evidence"]))
    if not any((event["event"], event.get("tool")) == ("tool:before", "mcp") for event, _, _ in candidates):
        candidates += _renamed_as_mcp(candidates, dialect)
    for kind, (name, tools) in KINDS.items():
        fitting = [each for each in candidates if each[0]["event"] == name and each[0].get("tool") in tools]
        fitting.sort(key=lambda each: (tools.index(each[0].get("tool")), -len(each[0]["can"]), each[2] != "run"))
        slotted = next(filter(None, (_with_slots(kind, event, sample) for event, sample, _ in fitting)), None)
        if slotted:
            yield kind, slotted


def _renamed_as_mcp(candidates: list[tuple[Object, Object, str]], dialect: str) -> list[tuple[Object, Object, str]]:
    """Where the corpus has no call of an MCP tool: a shell call, under such a tool's name."""
    from hookonce._check.slots import with_leaves
    from hookonce._core.dialect import load_dialect

    names = [f"{form['prefix']}demo{form['separator']}stamp" for form in load_dialect(dialect)["mcp"][:1]]
    samples = [
        with_leaves(sample, lambda leaf, old=event["nativeTool"], new=name: new if leaf == old else leaf)  # type: ignore[misc]
        for event, sample, _ in candidates
        for name in names
        if event.get("tool") == "bash"
    ]
    return [(_event(sample), sample, "source") for sample in samples]


def _event(sample: Object, **more: str) -> Object:
    """What a hook sees of the sample, with TRIAL in its slots."""
    from hookonce._check.slots import filled
    from hookonce._core.event import parse_payload

    tried = filled(sample, {**TRIAL, **more})
    event: Object = parse_payload(tried["payload"], tried["env"], None).get("ok", {})
    return event


def _with_slots(kind: str, event: Object, sample: Object) -> Object | None:
    from hookonce._check.slots import with_leaves

    arguments, file = event.get("input", {}), (event["files"] or [{}])[0]
    parts = {file.get("path"): "path", PROJECT: "project", event["sessionId"]: "session"}
    wholes = {
        **parts,
        arguments.get("command") if event["commands"] else None: "command",
        arguments.get("file_path"): "path",
        arguments.get("patch"): "patch",
        arguments.get("old_string") if kind == "edit" else None: "old",
        file.get("newText"): "content",
        event.get("prompt"): "prompt",
        event["output"]["text"] if kind == "output" else None: "output",
    }

    def slotted(value: Any) -> Any:
        if not isinstance(value, str) or value == "":
            return value
        if value in wholes:
            return f"<<{wholes[value]}>>"
        for part, slot in parts.items():
            if part and len(part) >= SHORTEST_PART:
                value = value.replace(part, f"<<{slot}>>")
        return value

    sample = with_leaves(_with_mcp_slots(event, sample) if kind == "mcp" else sample, slotted)
    # Many leaves are empty, false or 0, so the one that counts is found by trying each.
    if kind == "output" and event["output"]["text"] == "":
        trials = _each_changed(sample, "", "<<output>>")
        sample = next((each for each in trials if _has_plain_output(_event(each))), sample)
    if kind == "stop":
        trials = _each_changed(sample, False, "<<again>>") + _each_changed(sample, 0, "<<count>>")
        sample = next((each for each in trials if _event(each).get("stopHookActive")), sample)
    seen = _event(sample, old="trial old\n") if kind == "edit" else _event(sample)
    return sample if _reads_back(kind, seen, event) else None


def _has_plain_output(event: Object) -> bool:
    return bool(event.get("output", {}).get("text")) and "error" not in event


def _with_mcp_slots(event: Object, sample: Object) -> Object:
    from hookonce._check.slots import with_leaves
    from hookonce._core.revise import with_changed_call

    names = {event.get("mcpServer"): "<<server>>", event.get("mcpTool"): "<<tool>>"}
    native = joined = event["nativeTool"]
    for name, slot in names.items():
        joined = joined.replace(name, slot, 1) if name else joined
    marked = with_changed_call(event, {"<<arguments>>": ""}, sample["env"])
    payload = _with_arguments_slot(marked["raw"]) if marked else sample["payload"]
    slots = {**names, native: joined}
    return {
        **sample,
        "payload": with_leaves(payload, lambda value: slots.get(value, value) if isinstance(value, str) else value),
    }


def _with_arguments_slot(value: Any) -> Any:
    """The object that has the mark as a key becomes the slot. In JSON that a text holds, it stays a text."""
    if isinstance(value, str) and '"<<arguments>>"' in value:
        inner = _with_arguments_slot(json.loads(value))
        return "<<packed>>" if inner == "<<arguments>>" else json.dumps(inner)
    if not isinstance(value, dict):
        return value
    return (
        "<<arguments>>"
        if "<<arguments>>" in value
        else {key: _with_arguments_slot(item) for key, item in value.items()}
    )


def _each_changed(sample: Object, old: object, slot: str) -> list[Object]:
    """The sample with the slot at each place of that value in turn."""
    from hookonce._check.slots import with_leaves

    leaves: list[object] = []
    with_leaves(sample, leaves.append)

    def changed_at(index: int) -> Any:
        changed = iter([*leaves[:index], slot, *leaves[index + 1 :]])
        return with_leaves(sample, lambda _: next(changed))

    return [changed_at(index) for index, value in enumerate(leaves) if type(value) is type(old) and value == old]


def _reads_back(kind: str, seen: Object, original: Object) -> bool:
    if any(seen.get(key) != original.get(key) for key in ("dialect", "event", "tool", "can")):
        return False
    if kind in ("shell", "output"):
        has_output = kind == "shell" or seen["output"]["text"] in (TRIAL["output"], "")
        return has_output and seen["commands"] == [TRIAL["command"]]
    if kind == "mcp":
        is_named = seen.get("mcpTool") == TRIAL["tool"] and seen.get("mcpServer") in (None, TRIAL["server"])
        return is_named and seen["input"] == TRIAL["arguments"]
    if kind in ("write", "edit", "written", "read"):
        return seen["paths"] == [TRIAL["path"]] and seen["files"][0].get("newText") in (None, TRIAL["content"])
    return kind != "prompt" or bool(seen["prompt"] == TRIAL["prompt"])
