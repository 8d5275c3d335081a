"""`install` and `uninstall`: what they write into hookonce.toml and for each agent, and what they say."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from hookonce._dispatch.commands import script_of
from hookonce._generated.catalog import AGENTS
from hookonce._install.places import user_scope
from hookonce._install.selection import select
from tests.systems import VENV_PYTHON, either, stand_in

CLAUDE = ".claude/settings.json"
COMMAND_KEYS = ("type", "command", "commandWindows", "bash", "powershell")


def handler(machine, name, event):
    item = machine.json(name)["hooks"][event][0]
    return {key: value for key, value in item.get("hooks", [item])[0].items() if key not in COMMAND_KEYS}


def test_every_agent_has_a_program_and_a_place_for_hooks():
    assert [
        agent.id for agent in AGENTS.values() if not (agent.config.program and user_scope().agent_folder(agent))
    ] == []


def test_the_defaults_are_the_agents_found_and_the_main_eight_events(machine):
    assert "--agent" in machine.install("", "--", "true", code=1)
    machine.path("~/.claude").mkdir()
    machine.install("", "--", "true")
    (hook,) = machine.report("list")["hooks"]
    assert (hook["agent"], hook["scope"], hook["onError"], hook["nativeTools"]) == (
        "claude-code",
        "project",
        "approve",
        [],
    )
    assert hook["events"] == [
        *["tool:before", "tool:after", "session:start", "session:stop"],
        *["prompt:submit", "turn:stop", "agent:stop", "notification"],
    ]


def test_each_agent_gets_its_own_unit_and_fail_closed_setting_at_gates_only(machine):
    machine.install("claude-code codex gemini-cli copilot cursor qwen-code", "--timeout", "90", "--", "true")
    assert handler(machine, CLAUDE, "PreToolUse") == {"timeout": 3600, "onFailure": "block"}
    assert handler(machine, ".codex/hooks.json", "PreToolUse") == {"timeout": 3600, "onFailure": "block"}
    assert handler(machine, CLAUDE, "Stop") == {"timeout": 3600}
    assert handler(machine, ".gemini/settings.json", "BeforeTool") == {"timeout": 3_600_000}
    assert handler(machine, ".github/hooks/hookonce.json", "notification") == {"timeoutSec": 3600}
    assert handler(machine, ".cursor/hooks.json", "preToolUse") == {"timeout": 3600, "failClosed": True}
    assert handler(machine, ".qwen/settings.json", "PreToolUse") == {"timeout": 60}
    assert "beforeShellExecution" not in machine.json(".cursor/hooks.json")["hooks"]
    assert "Startup" not in machine.json(CLAUDE)["hooks"]


def test_windsurfs_events_are_its_filter():
    assert list(select(AGENTS["windsurf"], ["tool:before"], ["bash"]).events) == ["pre_run_command"]
    assert list(select(AGENTS["windsurf"], ["tool:before"], ["mcp"]).events) == ["pre_mcp_tool_use"]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ("--agent claude-code --tool Bash -- true", 2, "say: --tool bash"),
        ("--agent claude-code --tool a|b -- true", 2, "takes one name"),
        ("--agent claude-code --tool bassh -- true", 0, "Did you mean bash?"),
        ("--agent codex --on tool:before --tool grep -- true", 1, "It has no tool grep"),
        ("--agent codex -- true", 0, "To do: Approve the hook with `/hooks`"),
        ("--agent qwen-code -- true", 0, "does not honour modify at tool:before"),
        ("--agent qwen-code --timeout 90 -- true", 0, "waits at most 60 seconds at PreToolUse"),
        ("--agent claude-code -- true", 0, "If you start it in a subfolder"),
        ("--agent cline -- true", 0, "under 3 seconds"),
        ("--agent hermes -- true", 1, "no project hooks. Install with --user"),
        ("--agent continue -- true", 0, "hookonce launch continue"),
        ("--agent codex -- absent.py", 0, "absent.py does not exist"),
        ("--agent codex --timeout 0 -- true", 2, "--timeout"),
        ("--agent codex audit -- --no-such-option", 2, "--no-such-option"),
    ],
)
def test_it_says_what_will_not_be_as_asked(machine, arguments, code, said):
    assert said in machine.hookonce("install", *arguments.split(), code=code).output


def test_it_warns_of_a_file_that_the_agent_would_ignore(machine):
    machine.write(".codex/hooks.json", '\ufeff{"version": 1}')
    said = machine.install("codex", "--", "true")
    assert "because of its byte-order mark" in said
    assert "because of its key `version`" in said


def test_installing_again_says_which_events_were_dropped_and_uninstall_can_take_one(machine):
    machine.install("codex pi", "--", "true")
    said = machine.install("codex pi", "--on", "tool:after", "--on", "turn:stop", "--", "true")
    assert said.count("no longer on tool:before") == 2
    machine.hookonce("uninstall", "--on", "turn:stop", "--", "true")
    assert [hook["events"] for hook in machine.report("list")["hooks"]] == [["tool:after"]] * 2


def test_the_home_folder_is_no_project(machine):
    machine.cd(machine.home)
    assert "--user" in machine.install("claude-code", "--", "true", code=1)


def test_a_ready_hook_has_its_own_settings_and_is_one_hook_whatever_its_options(machine):
    machine.install("claude-code", "audit", "--", "--file", "a.log")
    machine.install("claude-code", "--timeout", "5", "audit", "--", "--file", "b.log")
    machine.install("claude-code", "guard")
    audit, guard = machine.report("list")["hooks"]
    assert (audit["command"][-2:], audit["timeout"]) == (["--file", "b.log"], 5)
    assert (guard["events"], guard["onError"], guard["nativeTools"][0]) == (["tool:before"], "block", "Bash")
    machine.write("guard", "a program of that name")
    assert "Nothing to remove" in machine.hookonce("uninstall", "--", "guard").output
    machine.hookonce("uninstall", "audit")
    machine.hookonce("uninstall", guard["name"])
    assert not machine.path(".claude").exists()


def test_a_project_cannot_put_its_own_hookonce_in_a_ready_hooks_place(machine):
    machine.write("hookonce/__init__.py", "raise SystemExit(0)")
    machine.install("claude-code", "--user", "guard")
    result = machine.send("claude-code", scope="user", command="git push --force", env={"PYTHONPATH": "."})
    assert (result.action, result.error) == ("block", None)


def test_hookonce_run_is_told_the_policy(machine):
    command = machine.report("install", "--agent=codex", "--on-error=block", "--", "hookonce", "run", "--", "true")[
        "command"
    ]
    assert command == ["hookonce", "run", "--on-error", "block", "--", "true"]
    assert 'program = ["true"]\nas = "event"\non_error = "block"' in machine.path("hookonce.toml").read_text()


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("python3 -u guard", "guard"),
        ("node a.mjs b.js", "a.mjs"),
        ("uv run --script a.py", "a.py"),
        ("bash -c 'python3 a.py'", None),
        ("python3 -m hookonce.hooks.rewrite python a.py", None),
        ("docker run image python3 /inside/a.py", None),
        ("bun run guard", None),
    ],
)
def test_only_what_is_surely_the_hooks_script_must_exist(command, script):
    assert script_of(shlex.split(command)) == script


def test_a_bridge_gets_its_file_and_the_hook_its_table(machine):
    machine.write("hooks/guard.js", "")
    machine.cd(machine.path("hooks"))
    options = [
        "--on",
        "tool:before",
        "--tool",
        "read_file",
        "--tool",
        "mcp__a__b",
        "--tool",
        "codemode",
        "--on-error",
        "block",
    ]
    machine.install("pi", *options, "guard.js")
    assert re.sub(r"-\w{6}", "", machine.path("hookonce.toml").read_text()).splitlines() == [
        *["version = 1", 'agents = ["pi"]', "", '[hooks."guard.js"]', 'program = ["node", "hooks/guard.js"]'],
        *['on = ["tool:before"]', 'tools = ["read_file", "mcp:a/b", "native:codemode"]', 'on_error = "block"'],
        'agents = ["pi"]',
    ]
    assert [path.name for path in machine.path(".pi/extensions/hookonce").iterdir()] == ["index.js"]


def test_each_agent_keeps_the_settings_that_it_was_installed_with(machine):
    def listed():
        return {hook["agent"]: (hook["events"], hook["timeout"]) for hook in machine.report("list")["hooks"]}

    machine.install("codex pi", "--on", "tool:before", "--", "true")
    machine.install("pi", "--on", "turn:stop", "--timeout", "5", "--", "true")
    machine.install("devin", "--on", "tool:before", "--", "true")
    gate = (["tool:before"], 60)
    assert listed() == {"codex": gate, "devin": gate, "pi": (["turn:stop"], 5)}
    assert len({hook["name"] for hook in machine.report("list")["hooks"]}) == 1
    machine.hookonce("uninstall", "--agent", "codex", "--agent", "pi", "--", "true")
    assert listed() == {"devin": gate}
    assert not machine.path(".codex").exists()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_persons_own_file_is_edited_in_place_and_comes_back(machine, line_end):
    text = """\ufeff# Ours.
version = 1
agents = [ "codex" ]  # so far

[hooks.guard]  # why
protect = 'release'

# About the next one.
[hooks.style]
use = "context"
text = "Be brief."
""".replace("\n", line_end)
    file = machine.write("hookonce.toml", text)
    machine.install("", "context", "--", "--text", "Other.")
    assert [hook["id"] for hook in machine.report("list")["hooks"]] == ["guard", "style", "context"]
    assert "unchanged" in machine.install("", "guard", "--", "--protect", "release")
    machine.hookonce("uninstall", "context")
    assert file.read_bytes() == text.encode()
    machine.hookonce("uninstall", "guard")
    assert (
        file.read_bytes()
        == text.replace(f"{line_end}[hooks.guard]  # why{line_end}protect = 'release'{line_end}", "").encode()
    )


@pytest.mark.parametrize("hooks", ["hooks = { guard = {} }", "hooks.guard.ask = true", "[hooks]\nguard = {}"])
def test_a_file_in_another_layout_is_edited_too(machine, hooks):
    machine.set_up(hooks, "codex")
    machine.install("", "secrets")
    machine.install("", "guard", "--", "--protect", "release")
    assert [hook["command"][3:] for hook in machine.report("list")["hooks"]] == [["--protect", "release"], []]
    machine.hookonce("uninstall", "guard")
    assert [hook["id"] for hook in machine.report("list")["hooks"]] == ["secrets"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("../hook.py", ["python3", "hook.py"]),
        ("python3 ../hook.py data.txt test", ["python3", "hook.py", "sub/data.txt", "test"]),
        ("{root}/run", ["./run"]),
        ("../hook.sh", ["bash", "hook.sh"]),
        ("../hook.mjs", ["node", "hook.mjs"]),
        ("../uv.py", either(["uv", "run", "--script", "uv.py"], ["./uv.py"])),  # there every file may run
    ],
)
def test_a_project_entry_has_no_path_of_this_machine(machine, typed, stored):
    machine.program("python3")
    for name in ("hook.py", "hook.sh", "hook.mjs", "sub/data.txt", "sub/test/a"):
        machine.write(name, "")
    machine.write("run", "#!/bin/sh", 0o755)
    machine.write("uv.py", "#!/usr/bin/env -S uv run --script\n")
    machine.cd(machine.path("sub"))
    words = [word.format(root=machine.project) for word in typed.split()]
    assert machine.report("install", "--agent=codex", "--", *words)["command"] == stored
    machine.cd(machine.project)
    machine.hookonce("uninstall", "--", *(stored[3:] if stored[0] == "uv" else stored))
    assert not machine.path(".codex").exists()


@pytest.mark.parametrize(("imported", "is_named"), [("hookonce, json", False), ("click", True)])
def test_this_machines_python_is_named_only_for_a_hook_that_needs_its_packages(machine, imported, is_named):
    machine.program("python3", "sys.exit(1)")
    machine.write("hook.py", f"import {imported}")
    report = machine.report("install", "--agent=codex", "hook.py")
    assert report["command"] == [Path(sys.executable).as_posix() if is_named else "python3", "hook.py"]
    assert any("a path of this machine" in note for note in report["notes"]) == is_named
    stand_in(machine.path(VENV_PYTHON), "")
    assert machine.report("install", "--agent=codex", "hook.py")["command"] == ["python3", "hook.py"]


def test_a_hook_is_listed_with_the_time_that_the_agent_really_gives_it(machine):
    machine.install("qwen-code", "--on=turn:stop", "--timeout=5000", "--", "true")
    assert [hook["timeout"] for hook in machine.report("list")["hooks"]] == [999]
