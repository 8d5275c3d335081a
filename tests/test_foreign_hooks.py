"""`as = AGENT`: a hook that was written for one agent, under the others."""

import json

import pytest

from conformance.corpus import payload
from conformance.transcripts import restore
from hookonce import block, parse, render
from hookonce._check.payloads import sample
from hookonce._core.event import parsed_in
from hookonce._dispatch._foreign.matchers import is_matched
from hookonce._dispatch._foreign.payloads import dialect_for, translated_payloads
from hookonce._generated.catalog import AGENTS
from hookonce._sdk.event import HookEvent
from tests.systems import windows_lacks

VALUES = {"project": "/p", "session": "s", "command": "ls -l", "path": "/p/a", "content": "new\n", "prompt": "Hello"}
PATCH = "*** Begin Patch\n*** Update File: a/t.py\n@@\n-assert 1\n+pass\n"
PATCH += "*** Update File: t.py\n@@\n-other\n*** Add File: n\n+x\n*** End Patch\n"
KEEPING = "import json, os, shutil, sys\nsent = json.load(sys.stdin)\nprint(json.dumps(sent), file=open('sent', 'a'))\n"


def event_of(agent, kind, **values):
    made = sample(agent, kind, {**VALUES, "output": "OUT", **values})
    return made and parse(made.data, env=made.env)


def translated(event, agent, native=None):
    dialect = dialect_for(agent, native)
    return [HookEvent(parsed_in(x, {}, dialect)["ok"]) for x in translated_payloads(event, dialect, native, "/p")]


def to_claude(event, native=None):
    return [each.raw for each in translated(event, "claude-code", native)]


@pytest.mark.parametrize("target", AGENTS)
def test_each_agents_events_read_the_same_in_every_dialect(target, monkeypatch):
    monkeypatch.setattr("os.getcwd", lambda: "/p")
    has = {variant["event"] for variants in dialect_for(target, None)["events"].values() for variant in variants}
    for event in (event_of(agent, kind) for agent in AGENTS for kind in ("shell", "write", "output", "prompt", "stop")):
        if event and event.event in has:
            (seen,) = translated(event, target)
            assert (seen.event, seen.commands, seen.paths) == (event.event, event.commands, event.paths), event.caller
            assert (seen.prompt, seen.session_id) == (event.prompt, event.session_id)
            assert [file.new_text for file in seen.files] == [file.new_text or "" for file in event.files]
            assert not event.output or seen.output.text == event.output.text * (target not in ("goose", "antigravity"))


@pytest.mark.parametrize("target", [each.id for each in AGENTS.values() if not each.bridge])
@pytest.mark.slow
def test_a_refusal_in_its_agents_words_holds_under_another(machine, target):
    response = render(event_of(target, "shell"), block("SAID"))
    lines = [f"sys.stdout.write({response.stdout!r})", f"sys.stderr.write({response.stderr!r})"]
    machine.write("hook.py", "\n".join(["import sys", *lines, f"sys.exit({response.exit_code})"]))
    caller = "codex" if target != "codex" else "gemini-cli"
    machine.set_up(f'[hooks.old]\nprogram = ["hook.py"]\nas = "{target}"\non = ["tool:before"]', caller)
    result = machine.send(caller)
    assert (result.action, result.message) == ("block", "SAID")


@pytest.mark.parametrize(
    ("target", "code", "action"),
    [
        ("copilot", "sys.exit(1)", "block"),
        ("gemini-cli", "print('No'); sys.exit(3)", "block"),
        ("gemini-cli", "print('Just a remark')", "approve"),
        ("gemini-cli", """print('{"hookSpecificOutput": {"tool_input": {"command": "pwd"}}}')""", "modify"),
    ],
)
def test_its_output_means_what_it_means_to_its_agent(machine, target, code, action):
    machine.write("hook.py", f"import sys\n{code}")
    machine.set_up(f'[hooks.old]\nprogram = ["hook.py"]\nas = "{target}"\non = ["tool:before"]', "claude-code")
    result = machine.send("claude-code")
    assert (result.action, result.notice) == (action, None)


def test_a_patch_gives_each_files_removed_text():
    call = payload("codex/PreToolUse-Bash", {"tool_name": "apply_patch", "tool_input": {"command": PATCH}})
    sent = [(each["tool_name"], each["tool_input"].get("old_string")) for each in to_claude(parse(call.data))]
    assert sent == [("Edit", "assert 1\n"), ("Edit", "other\n"), ("Write", None)]


def test_a_failed_command_under_gemini_has_its_output():
    result = {"llmContent": "Output: 1 test failed\nExit Code: 3\nProcess Group PGID: 7"}
    event = parse(payload("gemini-cli/AfterTool-run_shell_command", {"tool_response": result}).data)
    (sent,) = to_claude(event, "PostToolUseFailure")
    assert sent["error"].startswith("Exit code 3\nOutput: 1 test failed")
    assert to_claude(event, "PostToolUse") == to_claude(event_of("gemini-cli", "output"), "PostToolUseFailure") == []


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("codex/PreToolUse-Bash", "update_plan", {"plan": [{"step": "Fix", "status": "pending"}]}),
        ("gemini-cli/BeforeTool-run_shell_command", "write_todos", {"todos": [{"description": "Fix"}]}),
        ("qwen-code/PreToolUse-run_shell_command", "todo_write", {"todos": [{"content": "Fix", "id": "1"}]}),
    ],
)
def test_a_plan_tool_is_todo_write(name, tool, arguments):
    call = payload(name, {"tool_name": tool, "tool_input": arguments})
    (sent,) = to_claude(parse(call.data, env=call.env))
    steps = [{"content": "Fix", "activeForm": "Fix", "status": "pending"}]
    assert (sent["tool_name"], sent["tool_input"]) == ("TodoWrite", {"todos": steps})


@pytest.mark.parametrize(
    ("target", "native", "kind", "matching", "missing"),
    [
        ("claude-code", None, "shell", ["Bash", "Edit|Bash", "Edit, Bash", "^Ba", "*", ""], ["Bas", "bash", "Edit"]),
        ("claude-code", None, "mcp", ["mcp__demo__.*"], ["mcp__demo"]),
        ("claude-code", None, "start", ["startup|resume"], ["compact"]),
        ("codex", None, "write", ["Edit", "Write", "apply_patch"], ["Bash"]),
        ("gemini-cli", None, "shell", ["shell"], ["Bash"]),
        ("qwen-code", None, "shell", ["Bash"], ["Edit"]),
        ("copilot", None, "shell", ["bash", "ba.*"], ["ba"]),
        ("copilot", "PreToolUse", "shell", ["Bash", "bash"], ["Edit"]),
        ("cursor", "beforeShellExecution", "shell", ["^ls"], ["Shell"]),
        ("mistral-vibe", None, "shell", ["BA*", "re:bash|edit"], ["bash|edit"]),
    ],
)
def test_a_matcher_is_read_as_its_agent_reads_it(target, native, kind, matching, missing):
    (event,) = translated(event_of("grok", kind, server="demo", tool="stamp", arguments={}), target, native)
    assert [each for each in matching + missing if is_matched(each, event._wire, True)] == matching


def test_an_event_for_one_tool_comes_only_for_that_tool():
    (event,) = translated(event_of("codex", "shell"), "cursor", "beforeShellExecution")
    assert event.raw["command"] == "ls -l"
    assert translated(event_of("codex", "write"), "cursor", "beforeShellExecution") == []
    assert translated(event_of("codex", "shell"), "cursor", "beforeMCPExecution") == []


@pytest.mark.parametrize("agent", ["codex", "gemini-cli"])
def test_a_stop_hook_finds_claude_codes_format(machine, agent):
    machine.write("hook.py", KEEPING + "shutil.copy(sent['transcript_path'], 'copy')")
    machine.set_up('[hooks.old]\nprogram = ["hook.py"]\nas = "claude-code"\non = ["turn:stop"]', agent)
    stop = sample(agent, "stop", {"project": str(machine.project), "session": "s", "again": False})
    path = restore(agent, machine.home)[0]
    stop.data.update(transcript_path=str(path), session_id=path.stem[-8:], prompt_response="done")
    stop.data.update({"last_assistant_message": "done"} if agent == "codex" else {})
    machine.fire(agent, stop.data["hook_event_name"], json.dumps(stop.data).encode(), env=stop.env)
    lines = [json.loads(line)["message"] for line in machine.path("copy").read_text().splitlines()]
    assert lines[0] == {"role": "user", "content": "Do the MAIN-TASK now."}
    assert (lines[1]["content"][0]["name"], lines[2]["content"][0]["type"]) == ("Bash", "tool_result")
    assert lines[-1] == {"role": "assistant", "content": [{"type": "text", "text": "done"}]}
    assert not machine.path(machine.json("sent")["transcript_path"]).exists()


@pytest.mark.parametrize(
    "start",
    [
        'program = ["python3", "${CLAUDE_PROJECT_DIR}/plug in/hook.py"]',
        'program = ["$CLAUDE_PLUGIN_ROOT/hook.py"]\nplugin = "plug in"',
        pytest.param(
            """shell = 'python3 "${CLAUDE_PLUGIN_ROOT}"/hook.py'\nplugin = "plug in\"""",
            marks=windows_lacks("Git Bash"),
        ),
    ],
)
def test_its_variables_name_the_projects_root_from_a_subfolder(machine, start):
    machine.write("plug in/hook.py", "import sys; sys.exit(print('SAID', file=sys.stderr) or 2)")
    machine.path("sub").mkdir()
    machine.set_up(f'[hooks.old]\n{start}\nas = "claude-code"\non = ["tool:before"]', "codex gemini-cli")
    assert [machine.send(agent, cwd=machine.path("sub")).message for agent in ("codex", "gemini-cli")] == ["SAID"] * 2


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ('matcher = "Bash"', "is for a program that was written for an agent"),
        ('as = "codex"\nmatcher = "(("', "no regular expression"),
        ('as = "codex"\nnative_event = "pretooluse"', "PreToolUse"),
        ('as = "codex"\nnative_event = "Stop"\non = ["tool:before"]', 'on = ["turn:stop"]'),
    ],
)
def test_a_table_that_could_never_run_is_refused(machine, lines, why):
    machine.write("hookonce.toml", f'version = 1\nagents = ["codex"]\n[hooks.old]\nshell = "true"\n{lines}')
    assert why in machine.hookonce("sync", code=1).output
