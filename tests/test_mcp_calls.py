"""`guard` and `secrets` on the arguments of MCP tools."""

import json

import pytest

from conformance.corpus import payload
from hookonce.hooks import guard, secrets
from tests.hook_calls import action_on, make_files

TOOL = "mcp__box__run"


@pytest.fixture
def project(tmp_path, own_home):
    return make_files(tmp_path / "project", ".env", "prod.env", ".git/HEAD")


def shapes(line):
    program, *rest = argv = line.split()
    return [
        *({key: line} for key in ("command", "cmd", "script", "commandLine", "shell_command")),
        *({key: argv} for key in ("command", "argv")),
        {"command": program, "args": rest},
        {"command": f"C:\\Program Files\\{program}.exe", "args": rest},
        {"command": ["bash", "-lc", line]},
        {"commands": ["ls", line]},
        {"commands": [["ls"], argv]},
        {"steps": [{"run": {"command": line}}]},
    ]


@pytest.mark.parametrize(
    ("hook", "harmful", "harmless"), [(guard, "git reset --hard", "git reset --soft"), (secrets, "cat .env", "ls .env")]
)
def test_a_command_in_any_shape(project, hook, harmful, harmless):
    assert [each for each in shapes(harmful) if action_on(hook, TOOL, each, project) != "block"] == []
    assert [each for each in shapes(harmless) if action_on(hook, TOOL, each, project) != "approve"] == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": "view", "path": "a.py"},
        {"command": "create", "path": "a.js", "file_text": "export default process.env"},
        {"command": "SELECT count(*) FROM t WHERE a > b.key"},
        {"script": "$('a').each((i, e) => console.log(e.key, process.env))"},
        {"script": "const name = item => item.key"},
        {"script": "document.links[0].href"},
        {"argv": ["echo", "a; git reset --hard"]},
        {"text": "git reset --hard", "query": ".env", "source": "process.env", "profile": "prod.env"},
        {"path": ".", "excludePaths": [".env"], "url": "https://example.com/ca.pem"},
        {"command": 1, "args": [None, {}], "files": [[], {"": 2}], "cmd": [], "cwd": 3},
    ],
)
def test_other_text_is_no_command_and_no_file(project, arguments):
    assert [action_on(hook, TOOL, arguments, project) for hook in (guard, secrets)] == ["approve", "approve"]


def test_a_file_under_any_key_that_names_one(project):
    def calls(name):
        keys = ("source", "destination", "target_file", "inputFile", "FileName", "pathInProject", "attachments")
        return [
            *({key: name} for key in keys),
            {"uri": (project / name).as_uri().replace(".env", "%2Eenv")},
            {"request": {"edits": [{"path": name}]}},
            {"files": [{"name": name}]},
            {"files": {name: "A=1"}},
        ]

    for name, expected in [(".env", "block"), ("prod.env", "block"), ("a.txt", "approve")]:
        assert [each for each in calls(name) if action_on(secrets, TOOL, each, project) != expected] == []


def test_the_folder_and_the_shell_of_the_call_count(project):
    calls = [{"command": "rm -rf build"}, {"command": "rm -rf build", "cwd": "/srv"}, {"command": 'rm -rf "$OUT"'}]
    assert [action_on(guard, TOOL, each, project) for each in calls] == ["approve", "block", "ask"]
    lines = ["Remove-Item -Recurse build", "Remove-Item -Recurse ..", "rd /s /q ..", "git reset --hard"]
    actions = [action_on(guard, TOOL, {"command": line}, "C:\\work\\app") for line in lines]
    assert actions == ["approve", "block", "block", "block"]


def test_guard_gets_mcp_calls_by_default(machine):
    machine.set_up("[hooks.guard]", "claude-code")

    def is_denied(line):
        changes = {"cwd": str(machine.project), "tool_name": TOOL, "tool_input": {"command": line}}
        stdin = json.dumps(payload("claude-code/PreToolUse-Bash", changes).data).encode()
        return "discards uncommitted work" in machine.fire("claude-code", "PreToolUse", stdin).stdout

    assert [is_denied("git reset --hard"), is_denied("git status")] == [True, False]
