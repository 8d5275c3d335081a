"""The payloads that the programs are timed on: Claude Code's, most with something to refuse at its end."""

from __future__ import annotations

from conformance.corpus import Payload, payload

LINE = "    print(f\"{name}: {values['total']:>8}\")  # a line as source and logs have them\n"
SECRET = "-----BEGIN PRIVATE KEY-----"
MEGABYTE = 1_000_000


def text_of(size: int, ending: str) -> str:
    return LINE * (size // len(LINE)) + ending


def small() -> Payload:
    return payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "git push --force"}})


def passing(times: int = 1) -> Payload:
    """No hook refuses it, so each has to look at all of it."""
    command = "; ".join(f"git diff --stat && pytest -q > out{number}.log" for number in range(times))
    return payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": command}})


def write(size: int, ending: str = SECRET) -> Payload:
    given = {"file_path": "/home/dev/project/big.py", "content": text_of(size, ending)}
    return payload("claude-code/PreToolUse-Write", {"tool_input": given})


def tool_output(size: int, ending: str = SECRET) -> Payload:
    result = {"stdout": text_of(size, ending), "stderr": "", "interrupted": False}
    return payload("claude-code/PostToolUse-Bash", {"tool_response": result})
