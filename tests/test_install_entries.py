"""What the installer writes for each agent, and what that does when the agent runs it."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.corpus import payload, payload_names
from hookonce import parse
from hookonce._core.dialect import TOOL_EVENTS
from hookonce._generated.catalog import AGENTS, EVENTS
from hookonce._install.hook import script_of
from hookonce._install.places import user_scope
from hookonce._install.selection import matcher, native_events, select
from hookonce._install.start_functions import start_functions
from tests.agent_rules import grants, keeps_working, refuses
from tests.machine import needs_sh
from tests.test_starters import wait_until

WITH_ENTRIES = [agent.id for agent in AGENTS.values() if not agent.bridge]
CLAUDE = ".claude/settings.json"
ODD = """it's a "$HOME" `true` \\ // ${PATH}"""
ECHO = '#!/bin/sh\nprintf "%s|" "$HOOKONCE_CALLER" "$HOOKONCE_TIMEOUT" "$@"; cat\n'


def native(agent, event):
    return next(iter(native_events(AGENTS[agent], [event])))


def gate_entry(machine, agent):
    (entry,) = machine.entries(agent, native(agent, "tool:before"))
    return entry


def handler(machine, name, event):
    item = machine.json(name)["hooks"][event][0]
    return {key: value for key, value in item.get("hooks", [item])[0].items() if key not in ("command", "type")}


def test_every_agent_has_a_program_and_a_place_for_hooks():
    assert [
        agent.id for agent in AGENTS.values() if not (agent.config.program and user_scope().own_folder(agent))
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
    machine.install(
        "claude-code gemini-cli copilot cursor qwen-code", "--timeout", "90", "--on-error", "block", "--", "true"
    )
    assert handler(machine, CLAUDE, "PreToolUse") == {"timeout": 90, "onFailure": "block"}
    assert handler(machine, CLAUDE, "Stop") == {"timeout": 90}
    assert handler(machine, ".gemini/settings.json", "BeforeTool") == {"timeout": 90_000}
    assert handler(machine, ".github/hooks/hookonce.json", "notification") == {"timeoutSec": 90}
    assert handler(machine, ".cursor/hooks.json", "preToolUse") == {"timeout": 90, "failClosed": True}
    assert handler(machine, ".qwen/settings.json", "PreToolUse") == {"timeout": 60}
    assert "beforeShellExecution" not in machine.json(".cursor/hooks.json")["hooks"]
    assert "Startup" not in machine.json(CLAUDE)["hooks"]


@pytest.mark.parametrize(
    ("agent", "tool", "hits", "misses"),
    [
        ("claude-code", "bash", ["Bash", "PowerShell", "Monitor"], ["BashOutput", "Read"]),
        ("claude-code", "mcp", ["mcp__a__b"], ["Bash"]),
        ("codex", "write_file", ["apply_patch"], ["Bash"]),
        ("devin", "write_file", ["write"], ["todo_write"]),
        ("cursor", "edit_file", ["Write"], ["Read"]),
        ("grok", "bash", ["run_terminal_command", "monitor"], ["grep"]),
        ("mistral-vibe", "bash", ["file_system.bash", "process.start"], ["file_system_bash"]),
    ],
)
def test_a_tool_becomes_a_matcher_for_all_its_native_names(agent, tool, hits, misses):
    entry = AGENTS[agent].config.entry
    text = matcher(entry, select(AGENTS[agent], ["tool:before"], [tool]).tools).removeprefix(entry.matcher_prefix)
    pattern = f"^({text})$" if entry.matcher == "names" else text
    assert [name for name in hits + misses if re.search(pattern, name)] == hits


@pytest.mark.parametrize("agent", AGENTS)
def test_no_call_of_the_corpus_slips_past_the_filter_for_its_tool(agent):
    agent = AGENTS[agent]
    own = [payload(name) for name in payload_names() if name.startswith(f"{agent.id}/")]
    events = [parse(each.data, env=each.env) for each in own if not each.data.get("toolInputTruncated")]
    calls = [each for each in events if each.dialect == agent.dialect and each.event in TOOL_EVENTS and each.tool]
    assert calls
    for call in calls:
        selection, entry = select(agent, EVENTS, [call.tool]), agent.config.entry
        if call.native_event not in agent.config.skipped_events + entry.unfiltered_events:
            assert call.native_event in selection.events
            pattern = matcher(entry._replace(matcher="regex", matcher_prefix=""), selection.tools or ["*"])
            assert entry.matcher == "none" or re.search(pattern, call.native_tool), call.native_tool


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
        ("--agent claude-code -- true", 0, "Started in a subfolder"),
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


@needs_sh
def test_a_project_cannot_put_its_own_hookonce_in_a_ready_hooks_place(machine):
    machine.write("hookonce/__init__.py", "raise SystemExit(0)")
    machine.install("claude-code", "--user", "guard")
    call = payload("claude-code/PreToolUse-Bash", {"tool_input": {"command": "git push --force"}})
    done = machine.fire(gate_entry(machine, "claude-code"), call.stdin)
    assert (done.returncode, refuses("claude-code", done.stdout, done.stderr, done.returncode)) == (0, True)


def test_hookonce_run_is_told_the_policy(machine):
    command = machine.report("install", "--agent=codex", "--on-error=block", "--", "hookonce", "run", "--", "true")[
        "command"
    ]
    assert command[-6:] == ["hookonce", "run", "--on-error", "block", "--", "true"]


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("python3 -u guard", "guard"),
        ("node a.mjs b.js", "a.mjs"),
        ("uv run --script a.py", "a.py"),
        ("python3 -I -m hookonce run --as claude-code -- bash a.sh", "a.sh"),
        ("bash -c 'python3 a.py'", None),
        ("python3 -m hookonce.hooks.rewrite python a.py", None),
        ("docker run image python3 /inside/a.py", None),
        ("bun run guard", None),
    ],
)
def test_only_what_is_surely_the_hooks_script_must_exist(command, script):
    assert script_of(shlex.split(command)) == script


def test_a_bridge_gets_its_files_and_its_list(machine):
    machine.write("hooks/guard.js", "")
    machine.cd(machine.path("hooks"))
    machine.install(
        "pi", "--on", "tool:before", "--tool", "read_file", "--tool", "mcp", "--on-error", "block", "guard.js"
    )
    listed = machine.json(".pi/extensions/hookonce/hookonce.json")
    assert re.fullmatch(r"guard\.js-\w{6}", listed["hooks"][0].pop("name"))
    hook = {"command": ["node", "hooks/guard.js"], "events": ["tool_call"], "tools": ["read", "mcp__*"]}
    assert listed == {"version": 1, "root": "../../..", "hooks": [{**hook, "timeout": 60, "onError": "block"}]}
    assert "tool_call" in machine.path(".pi/extensions/hookonce/index.js").read_text()
    machine.write(".pi/extensions/hookonce/hookonce.json", {**listed, "version": 2})
    assert "Upgrade hookonce" in machine.install("pi", "--", "true", code=1)


@needs_sh
@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("../hook.py", ["python3", "hook.py"]),
        ("python3 ../hook.py data.txt test", ["python3", "hook.py", "sub/data.txt", "test"]),
        ("{root}/run", ["./run"]),
        ("../hook.sh", ["bash", "hook.sh"]),
        ("../hook.mjs", ["node", "hook.mjs"]),
        ("../uv.py", ["uv", "run", "--script", "uv.py"]),
    ],
)
def test_a_project_entry_has_no_path_of_this_machine(machine, typed, stored):
    machine.program("python3", "exit 0")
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


@needs_sh
def test_a_python_that_cannot_import_hookonce_is_passed_over_and_a_teammate_falls_back(machine):
    machine.program("python3", "echo fallback; exit ${CODE:-1}")
    machine.write("hook.py", "")
    report = machine.report("install", "--agent=codex", "hook.py")
    assert report["command"][0] == sys.executable
    assert "a path of this machine" in report["notes"][0]
    python = machine.write(".venv/bin/python", "#!/bin/sh\nexit 0", 0o755)
    assert machine.report("install", "--agent=codex", "hook.py")["command"] == [".venv/bin/python", "hook.py"]
    python.unlink()
    assert machine.fire(gate_entry(machine, "codex"), env={"CODE": "0"}).stdout == "fallback\n"


@needs_sh
def test_an_entry_starts_in_a_clone_with_an_odd_path_from_a_subfolder_without_git(machine):
    machine.write(f"{ODD.replace('/', '')}/echo", ECHO, 0o755)
    machine.install(" ".join(WITH_ENTRIES), "--timeout", "7", "--", f"{ODD.replace('/', '')}/echo", ODD, "a\nb", "")
    entries = {agent: gate_entry(machine, agent) for agent in WITH_ENTRIES}
    clone = machine.project.rename(machine.home / ODD.replace("/", ""))
    shutil.rmtree(clone / ".git")
    (clone / "a/b").mkdir(parents=True)
    for agent, entry in entries.items():
        assert machine.fire(entry, b"IN", cwd=clone / "a/b").stdout == f"{agent}|7|{ODD}|a\nb||IN"
    away = machine.fire(entries["claude-code"], cwd=machine.home, env={"CLAUDE_PROJECT_DIR": str(clone)})
    assert away.stdout.startswith("claude-code|")


@needs_sh
def test_a_user_entry_names_no_variable_of_an_odd_folder(machine, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(machine.home / "it's $HOME"))
    machine.write("echo", ECHO, 0o755)
    machine.install("gemini-cli codex", "--user", "--", "./echo")
    assert machine.path("~/it's $HOME/.gemini/settings.json").exists()
    assert "$HOME" not in gate_entry(machine, "gemini-cli")
    assert str(machine.home) not in gate_entry(machine, "codex")
    for agent in ("gemini-cli", "codex"):
        assert machine.fire(gate_entry(machine, agent), cwd="/").stdout == f"{agent}|60|{{}}"


@needs_sh
@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize("fault", ["missing script", "missing program", "crash", "missing start script"])
def test_a_broken_hook_means_what_on_error_says_at_gates_and_never_holds_a_stop(machine, on_error, fault):
    machine.program("python3", "exit 2")  # as the real one does without its script
    machine.program("crash", "echo '{\"half'; exit 1")
    command = {"missing script": ["python3", "gone.py"], "missing program": ["gone"]}.get(fault, ["crash"])
    machine.install(
        " ".join(WITH_ENTRIES), "--on=tool:before", "--on=turn:stop", "--on-error", on_error, "--", *command
    )
    hooks = {
        agent: (gate_entry(machine, agent), *machine.entries(agent, native(agent, "turn:stop")))
        for agent in WITH_ENTRIES
    }
    for script in machine.project.rglob("*.sh") if fault == "missing start script" else []:
        script.unlink()
    for agent, entries in hooks.items():
        gate, stop = (machine.fire(entry) for entry in entries)
        is_strict = agent == "mistral-vibe" and "strict = true" in machine.path(".vibe/hooks.toml").read_text()
        is_refused = refuses(agent, gate.stdout, gate.stderr, gate.returncode) or (is_strict and gate.returncode != 0)
        assert is_refused == (on_error == "block"), agent
        assert not grants(agent, gate.stdout)
        assert (stop.returncode, keeps_working(stop.stdout, stop.returncode)) == (0, False)
        assert "hookonce: " in gate.stderr


@needs_sh
def test_a_hooks_own_exit_2_still_blocks(machine):
    machine.install("windsurf", "--", "sh", "-c", "echo no >&2; exit 2")
    done = machine.fire(gate_entry(machine, "windsurf"))
    assert (done.returncode, done.stderr) == (2, "no\n")


@needs_sh
@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    "leave", ["subprocess.Popen([sys.executable, '-c', WAIT])", "os.fork() or (exec(WAIT), os._exit(0))"]
)
def test_what_a_hook_leaves_running_does_not_keep_the_agent_waiting(machine, shell, leave):
    wait = "import os, time\nfor _ in range(900): time.sleep(0.1 * (not os.path.exists('go')))"
    script = f"import os, subprocess, sys\nfrom hookonce import *\nWAIT = {wait!r}\nread()\n{leave}\n"
    machine.write("hook.py", script + "sys.stderr.write(' a\\\\n\\n\\nb %s')\nrespond(block('No.'))")
    machine.install("codex", "--", "hook.py")
    done = machine.fire(shell + gate_entry(machine, "codex").removeprefix("sh"), payload("codex/PreToolUse-Bash").stdin)
    machine.write("go", "")
    assert (refuses("codex", done.stdout, "", done.returncode), done.stderr) == (True, " a\\n\n\nb %s")


@needs_sh
@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize("has_sed", [True, False])
def test_nor_does_what_holds_its_stdout(machine, shell, on_error, has_sed):
    answer = " a\\n\n\n%s é 1\n"
    machine.write("answer", answer)
    machine.write("hook.sh", "for _ in " + "1 " * 90 + "; do [ -e go ] || sleep 1; done &\ncat answer; exit 2")
    machine.install("codex", f"--on-error={on_error}", "--", "hook.sh")
    if not has_sed:
        (machine.programs / "sed").unlink()
    done = machine.fire(shell + gate_entry(machine, "codex").removeprefix("sh"))
    machine.write("go", "")
    assert (done.returncode, done.stdout, done.stderr) == (2, answer, "")


def test_no_function_of_a_script_has_a_name_that_some_sh_reserves():
    reserved = {"coproc", "end", "foreach", "function", "namespace", "nocorrect", "repeat", "select", "time"}
    lines = start_functions(["hook"], ["PreToolUse"], 60)
    names = {line.removesuffix("() {") for line in lines if line.endswith("() {")}
    assert "start" in names
    assert not names & reserved


@needs_sh
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_guard_that_hangs_is_ended_with_its_children_before_the_agent_gives_up(machine, shell):
    agents = ["claude-code", "codex", "gemini-cli", "copilot", "windsurf"]
    options = ["--on=tool:before", "--on-error=block", "--timeout=1"]
    machine.install(" ".join(agents), *options, "--", "sh", "-c", "while sh -c 'sleep 90; true'; true; do :; done")
    for agent in agents:
        done = machine.fire(shell + gate_entry(machine, agent).removeprefix("sh"))
        assert (refuses(agent, done.stdout, done.stderr, done.returncode), "too slow" in done.stderr) == (True, True)


@needs_sh
def test_a_guard_in_time_keeps_its_input_and_its_answer_and_leaves_no_timer(machine):
    machine.write("hook", "#!/bin/sh\nuntil [ -s timer ]; do :; done; cat; echo no >&2; exit 2", 0o755)
    (machine.programs / "sleep").unlink()
    machine.program("sleep", "/bin/sleep 0.2; echo $$ $1 > timer; exec /bin/sleep $1")
    machine.install("windsurf", "--on=tool:before", "--on-error=block", "--", "./hook")
    done = machine.fire(machine.entries("windsurf", "pre_run_command")[0], b"IN")
    timer, seconds = machine.path("timer").read_text().split()
    assert (done.returncode, done.stdout, done.stderr, seconds) == (2, "IN", "no\n", "59")
    wait_until(lambda: not is_running(timer))


def is_running(process):
    if sys.platform != "linux":
        return subprocess.call(["/bin/kill", "-0", process]) == 0
    try:
        return Path(f"/proc/{process}/cmdline").read_bytes() != b""  # an orphan may stay as a zombie
    except OSError:
        return False


@needs_sh
def test_only_a_gate_is_watched(machine):
    machine.install("codex", "--on-error=block", "--timeout=1", "--", "sh", "-c", "sleep 1; echo late")
    assert machine.fire(*machine.entries("codex", "Stop")).stdout == "late\n"


def test_a_hook_is_told_the_time_that_the_agent_really_gives_it(machine):
    machine.install("qwen-code", "--on=turn:stop", "--timeout=5000", "--", "true")
    assert [hook["timeout"] for hook in machine.report("list")["hooks"]] == [999]


@needs_sh
@pytest.mark.parametrize("reader", [agent.id for agent in AGENTS.values() if agent.config.also_reads])
def test_a_hook_fires_once_under_an_agent_that_reads_claude_codes_config(machine, reader):
    env = {AGENTS[reader].config.hook_variable: "set"}

    def hints(env):
        entries = [
            entry for agent in ("claude-code", reader) for entry in machine.entries(agent, native(agent, "tool:before"))
        ]
        return [
            done.stdout.split("|")[0] for done in (machine.fire(entry, env=env) for entry in entries) if done.stdout
        ]

    machine.write("echo", ECHO, 0o755)
    machine.install("claude-code", "--", "./echo")
    assert hints(env) == [""]
    machine.install(reader, "--", "./echo")
    assert hints(env) == [reader]
    # Claude Code, started from inside the other agent.
    assert hints({**env, "CLAUDE_CODE_SESSION_ID": "s"})[0] == "claude-code"
    machine.hookonce("uninstall", "--agent", reader, "--", "./echo")
    assert hints(env) == [""]


# As version 1 stored them. Never change these: every later release must list and remove them.
FIRST_ENTRY = (
    "sh -c 'until [ -f $0 ]; do [ ! . -ef .. ] && cd .. || { echo hookonce: $0 is missing >&2; exit 2; }; done; . $0'"
    " .codex/hookonce/guard.py-69d6e6.sh PreToolUse"
)
FIRST_SETTINGS = {"name": "guard.py-69d6e6", "command": ["python3", "guard.py"], "timeout": 9, "onError": "block"}
FIRST_FILES = {
    ".codex/hooks.json": {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": FIRST_ENTRY}]}]}},
    ".codex/hookonce/guard.py-69d6e6.sh": f"# Generated\n# hookonce 1 {json.dumps({**FIRST_SETTINGS, 'tools': []})}\n",
    ".codex/hookonce/.codex.undo": '{"version": 1, "files": {"hooks.json:absent": [[0, 0, "{ }"]]}, "folders": []}',
    ".pi/extensions/hookonce/hookonce.json": {
        **{"version": 1, "root": "../../.."},
        "hooks": [{**FIRST_SETTINGS, "tools": [], "events": ["tool_call"]}],
    },
}


def test_what_the_first_release_stored_is_listed_and_removed(machine):
    for name, content in FIRST_FILES.items():
        machine.write(name, content)
    hooks = machine.report("list")["hooks"]
    assert [(hook["agent"], hook["events"]) for hook in hooks] == [("codex", ["tool:before"]), ("pi", ["tool:before"])]
    assert all(hook.items() >= FIRST_SETTINGS.items() for hook in hooks)
    machine.hookonce("uninstall", "--", "guard.py")
    assert {path.name: path.read_text() for path in machine.project.rglob("*") if path.is_file()} == {
        "hooks.json": "{ }"
    }
