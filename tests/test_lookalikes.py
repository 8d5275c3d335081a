"""Agents that copy Claude Code's payload, and ignore some of its answers."""

import json

import pytest

from conformance.corpus import payload, payload_names
from hookonce import ask, modify, parse, render

HINT = {"HOOKONCE_CALLER": "claude-code"}
INSIDE_CLAUDE_CODE = {**payload("claude-code/PreToolUse-Bash").env, "CLAUDE_CONFIG_DIR": "/home/dev/.work", **HINT}
CAPTURES = [name for name in payload_names() if name.startswith("claude-code/") and "short-form" not in name]
MARKS = [
    {"client_type": "acme_cli"},
    {"client": {"name": "acme"}},
    {"acme_version": "1.2"},
    {"tool_call_id": "call_1"},
    {"project_path": "/p", "transcript_path": "/srv/s.jsonl"},
    {"transcript_path": "/home/dev/.acme/projects/-p/s.jsonl", "permission_mode": "default"},
    {"transcript_path": "/home/claude/.local/share/acme/s.jsonl"},
    {"transcript_path": "/Users/dev/Library/Application Support/Acme/s.jsonl"},
    {"transcript_path": "C:\\Users\\dev\\AppData\\Roaming\\Acme\\s.jsonl"},
    # With these keys it would pass for Codex, Qwen Code, Copilot and Devin.
    {"client_type": "acme", "turn_id": "1", "model": "m"},
    {"transcript_path": "/home/dev/.acme/s.jsonl", "timestamp": "2026-01-01", "permission_mode": "default"},
    {"client_name": "acme", "timestamp": "2026-01-01"},
    {"client_name": "acme", "prompt_id": "1", "cwd": None},
]


def gate(tool="Bash", arguments=None, **keys):
    call = {"tool_name": tool, "tool_input": arguments or {"command": "ls"}}
    return {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/p", **keys, **call}


@pytest.mark.parametrize("mark", MARKS, ids=str)
def test_with_a_mark_of_another_sender_ask_and_modify_are_the_widest_block(mark):
    for env in ({}, HINT, INSIDE_CLAUDE_CODE):
        event = parse(gate(**mark), env=env)
        assert (event.caller, list(event.commands)) == ("unknown", ["ls"])
        for answer in (ask("Sure?"), modify({"command": "pwd"})):
            response = render(event, answer)
            assert (response.exit_code, json.loads(response.stdout)["decision"]) == (2, "block")


@pytest.mark.parametrize(
    ("tool", "arguments", "commands", "paths"),
    [
        ("Read", {"path": ".env"}, [], ["/p/.env"]),
        ("Write", {"path": ".env", "content": ""}, [], ["/p/.env"]),
        ("Edit", {"filePath": ".env"}, [], ["/p/.env"]),
        ("write_to_file", {"TargetFile": ".env"}, [], ["/p/.env"]),
        ("launch-process", {"command": "ls"}, ["ls"], []),
        ("run_command", {"CommandLine": "ls"}, ["ls"], []),
        ("Run", {"cmd": "ls"}, ["ls"], []),
    ],
)
def test_a_call_that_claude_code_never_makes_still_shows_its_subject(tool, arguments, commands, paths):
    event = parse(gate(tool, arguments), env=HINT)
    assert (event.caller, list(event.commands), list(event.paths)) == ("unknown", commands, paths)


@pytest.mark.parametrize(
    "bare",
    [
        gate(),
        gate("TodoWrite", {"todos": []}),
        gate("mcp__files__read", {"path": "a"}),
        gate(client_type="claude-desktop"),
        *(gate(transcript_path=path) for path in ("", "/tmp/t.jsonl", "./t.jsonl", "/srv/cfg/projects/p/s.jsonl")),
        gate(transcript_path="C:\\Users\\dev\\AppData\\Local\\Temp\\t.jsonl"),
    ],
    ids=str,
)
def test_a_payload_written_by_hand_is_claude_codes(bare):
    assert parse(bare, env=HINT).caller == "claude-code"


@pytest.mark.parametrize(
    "folder", ["/home/dev/.claude", "/home/dev/.acme", "/home/dev/.config/work/", "C:\\Users\\dev\\AppData\\Roaming\\w"]
)
def test_claude_code_is_itself_wherever_its_folder_is_and_whatever_keys_it_adds(folder):
    later = {"client_type": "desktop", "app_version": "3", "project_path": "/p", "working_dir": "/p"}
    slash = "\\" if "\\" in folder else "/"
    for name in CAPTURES:
        for file in (["s.jsonl"], ["s", "subagents", "agent-1.jsonl"]):
            transcript = slash.join([folder.rstrip("/"), "projects", "-p", *file])
            call = payload(name, {**later, "transcript_path": transcript})
            for env in (call.env, {"CLAUDE_CONFIG_DIR": folder}):
                assert parse(call.data, env={**env, **HINT}).caller == "claude-code", (name, env)


def test_through_claude_codes_entry_a_lookalike_is_guarded(machine):
    machine.set_up(
        """
        [hooks.guard]
        ask = true
        [hooks.secrets]
        """
    )

    def answer(data, cut=None):
        done = machine.fire("claude-code", "PreToolUse", json.dumps(data).encode()[:cut])
        said = json.loads(done.stdout or "{}")
        return done.returncode, said.get("hookSpecificOutput", said).get("permissionDecision")

    here, push = {"cwd": str(machine.project)}, {"command": "git push --force origin main"}
    other = {**here, "client_type": "acme"}
    assert answer(gate("Bash", push, **here)) == (0, "ask")
    assert answer(gate("Bash", push, **other)) == (2, "deny")
    assert answer(gate("launch-process", push, **here)) == (2, "deny")
    assert answer(gate("Run", push, **other)) == (2, "deny")
    assert answer(gate("Read", {"path": ".env"}, **other)) == (2, "deny")
    assert answer(gate(**other), cut=-3) == (2, "deny")
    assert answer(gate(**other)) == (0, None)
