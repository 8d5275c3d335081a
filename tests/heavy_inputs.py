"""Payloads within 64 MiB that are built to cost a guard much time or memory."""

from conformance.corpus import payload

MILLION = 1_000_000


def shell(arguments):
    return payload("claude-code/PreToolUse-Bash", {"tool_input": arguments}).stdin


def with_values(count):
    """By the limit's own count: the commas and opening brackets."""
    return b'{"tool_name":"Bash","tool_input":{"command":"a, [b]","x":[0' + b",0" * (count - 5) + b"]}}"


def patch(body, **changes):
    given = {"tool_input": {"command": "*** Begin Patch\n" + body}, **changes}
    return payload("codex/PreToolUse-apply_patch", given).stdin


def write(path):
    return payload("claude-code/PreToolUse-Write", {"cwd": "/", "tool_input": {"file_path": path, "content": ""}}).stdin


def edits(replacements):
    given = {"tool_name": "multi_replace_string_in_file", "tool_input": {"replacements": replacements}}
    return payload("copilot/vscode-PreToolUse-run_in_terminal", given).stdin


# For each limit: its message, and a payload of a given measure. The last number is the most that is read.
LIMITS = {
    "values": ("over 1000000 values", with_values, MILLION),
    "patch lines": ("over 1000000 lines", lambda count: patch("\n" * (count - 2)), MILLION),
    "files": ("over 10000 files", lambda count: patch("*** Delete File: a\n" * count), 10_000),
    "path": ("paths have over 1000000", lambda count: write("a" * (count - 1)), MILLION),
}
# Each is refused, for a cause that has these words.
HEAVY = {
    "empty lists": ("values", lambda: shell({"x": "HERE"}).replace(b'"HERE"', b"[" + b"[]," * 20 * MILLION + b"0]")),
    "values in a string": ("past a limit", lambda: shell('{"command":"a","x":[' + "0," * 20 * MILLION + "0]}")),
    "edits in a string": ("past a limit", lambda: edits('[{"filePath":".env"}' + ",0" * 20 * MILLION + "]")),
    "patch lines": ("lines", lambda: patch("\n" * 30 * MILLION)),
    "patch headers": ("files", lambda: patch("*** Add File: a\n" * (MILLION - 2))),
    "path steps": ("paths", lambda: write("a/" * 30 * MILLION)),
    "folder steps": ("paths", lambda: patch("", cwd="/a" * 30 * MILLION)),
    "a long folder for each file": ("paths", lambda: patch("*** Add File: a\n" * 9000, cwd="/a" * 100_000)),
    "one text for each file": ("writes", lambda: edits([{"newString": "x" * MILLION}] + [{"filePath": "a"}] * 9000)),
}
