"""`hookonce doctor` and `hookonce agents`."""

import json
import sys

import pytest

from hookonce._doctor import probe
from hookonce._install.entry_text import _Entry
from tests.systems import either, stand_in, windows_only


def findings(machine, *arguments, code=1):
    hooks = machine.report("doctor", *arguments, code=code)["hooks"]
    return [
        f"{hook['agent']} {each['kind']}: {each['text']} {each['fix']}" for hook in hooks for each in hook["findings"]
    ]


def only_finding(machine, code=1):
    (finding,) = findings(machine, code=code)
    return finding


def test_it_gives_each_agents_version_against_the_tested_one(machine):
    machine.program("codex", "print('codex-cli 9.8.7')")
    machine.path("~/.cursor").mkdir()
    codex, cursor = machine.report("doctor")["agents"]
    assert (codex["agent"], codex["version"], codex["tested"][0]) == ("codex", "9.8.7", "0")
    assert (cursor["agent"], cursor["version"], cursor["tested"]) == ("cursor", None, None)
    assert "Not the tested version: Codex" in machine.hookonce("doctor").output


def test_a_sound_hook_is_started_once_on_an_unknown_event_and_nothing_else_changes(machine, monkeypatch):
    monkeypatch.setenv("HOOKONCE_TRACE", str(machine.path("trace")))
    machine.write("hook.py", "import hookonce\nprint(hookonce.read().event, file=open('../calls', 'a'), flush=True)")
    machine.install("qwen-code windsurf", "hook.py")
    before = machine.snapshot()
    assert findings(machine, "--no-probe", code=0) == []
    assert machine.hookonce("doctor").output.count(" ok") == 2
    assert (machine.project.parent / "calls").read_text() == "unknown\n"
    assert machine.snapshot() == before


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (None, "broken: hook.py is missing"),
        ("import absent_module", "cannot import absent_module"),
        ("from hookonce import read\nread()\nimport absent_module", "cannot import absent_module"),
        ("def", "broken: On a harmless event it exited with 1: SyntaxError"),
    ],
)
def test_a_hook_that_does_not_start_is_caught(machine, script, said):
    machine.install("qwen-code", "--", sys.executable, "hook.py")
    if script:
        machine.write("hook.py", script)
    assert said in only_finding(machine)


@pytest.mark.slow
def test_a_hook_that_hangs_is_stopped(machine, monkeypatch):
    monkeypatch.setattr(probe, "WAIT_SECONDS", 3)
    machine.install("qwen-code", "--", "sleep", "100")
    assert "did not answer" in only_finding(machine)


@pytest.mark.parametrize(
    ("agent", "name", "content", "said"),
    [
        ("qwen-code", "~/.qwen/settings.json", '{"disableAllHooks": true}', "disabled: `disableAllHooks` in"),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false", "disabled: `features.hooks` in"),
        ("hermes", "~/.hermes/config.yaml", "plugins: {enabled: [hookonce], disabled: [hookonce]}", "disabled: "),
        ("hermes", "~/.hermes/config.yaml", "", "does not enable the plugin"),
        ("pi", ".pi/extensions/hookonce/index.js", "old", "index.js is not as hookonce wrote it"),
        ("qwen-code", ".hookonce/run", "", "run is not as hookonce wrote it"),
    ],
)
def test_it_finds_what_switches_a_hook_off(machine, agent, name, content, said):
    machine.install(agent, *["--user"] * (agent == "hermes"), "true")
    assert not any(said in finding for finding in findings(machine, code=int(agent in ("codex", "pi"))))
    machine.write(name, content)
    assert any(said in finding for finding in findings(machine))


OFF, ON = {"disableAllHooks": True}, {"disableAllHooks": False}
COPILOTS, CLAUDES = ".github/copilot/settings", ".claude/settings"
GROKS, GROKS_ENTRY = "~/.grok/disabled-hooks", "hookonce:pre_tool_use[0].hooks[0]"


@pytest.mark.parametrize(
    ("agent", "files", "named"),
    [
        ("droid", {"~/.factory/hooks.json": {"hooksDisabled": True}}, "hooksDisabled"),
        ("droid", {"~/.factory/settings.json": {"hooks": {"hooksDisabled": True}}}, "hooks.hooksDisabled"),
        ("droid", {".factory/settings.json": {"hooks": {"hooksDisabled": True}}}, "hooks.hooksDisabled"),
        ("droid --user", {".factory/hooks.json": {"hooksDisabled": True}}, "hooksDisabled"),
        ("droid", {".factory/settings.json": {"hooksDisabled": True}}, None),
        ("copilot", {f"{COPILOTS}.local.json": OFF, f"{COPILOTS}.json": ON}, "disableAllHooks"),
        ("copilot", {f"{CLAUDES}.local.json": OFF}, "disableAllHooks"),
        ("copilot", {f"{CLAUDES}.json": '\ufeff{\r\n"disableAllHooks": true}\r\n'}, "disableAllHooks"),
        ("copilot", {f"{CLAUDES}.local.json": OFF, f"{COPILOTS}.json": ON}, None),
        ("copilot", {f"~/{CLAUDES}.json": OFF}, None),
        ("copilot --user", {".github/hooks/hookonce.json": {"version": 1, **OFF}}, None),
        ("copilot", {".vscode/settings.json": '// mine\n{"chat.useHooks": false,}'}, "chat.useHooks"),
        ("grok", {GROKS: f"# mine\r\n\r\n  project/{GROKS_ENTRY} \r\n"}, f"project/{GROKS_ENTRY}"),
        ("grok --user", {GROKS: f"global/{GROKS_ENTRY}"}, f"global/{GROKS_ENTRY}"),
        ("grok", {GROKS: f"global/{GROKS_ENTRY}\n# project/{GROKS_ENTRY}\nproject/hookonce\n"}, None),
        ("cline", {"~/.cline/data/globalState.json": {"hooksEnabled": False}}, "hooksEnabled"),
    ],
)
def test_it_names_a_switch_exactly_where_the_agent_obeys_it(machine, agent, files, named):
    machine.install(*agent.split(), "--on", "tool:before", "true")
    for name, content in files.items():
        machine.write(name, content)
    is_untrusted = agent == "copilot"
    found = findings(machine, "--no-probe", code=int(bool(named) or is_untrusted))
    said = [text for text in found if " disabled: " in text]
    first = machine.path(next(iter(files)))
    expected = f"{agent.split()[0]} disabled: `{named}` in {first} turns it off. Change that setting."
    assert said == ([expected] if named else [])


def test_it_names_a_plugin_that_cline_has_turned_off(machine):
    machine.install("cline", "true")
    settings = "~/.cline/data/settings/global-settings.json"
    machine.write(settings, {"disabledPlugins": [str(machine.path("other.js"))]})
    assert findings(machine, "--no-probe", code=0) == []
    machine.write(settings, {"disabledPlugins": [str(machine.path(".cline/plugins/hookonce/index.js"))]})
    assert "disabled: `disabledPlugins` in" in findings(machine, "--no-probe")[0]


def test_it_finds_a_file_that_the_agent_ignores_or_cannot_read(machine):
    machine.install("devin", "true")
    path = machine.path(".devin/hooks.v1.json")
    path.write_text("// mine\n" + path.read_text())
    (finding,) = findings(machine, "--no-probe")
    assert "hooks.v1.json:1, because of its comments. Remove the comments." in finding
    assert "because of its comments" in machine.hookonce("sync", "--check", code=1).output
    path.write_text("{\n,")
    assert "hooks.v1.json:2" in machine.report("doctor", code=1)["findings"][0]["text"]


def test_it_finds_an_entry_that_an_earlier_file_hides(machine):
    machine.write(".factory/settings.json", {"hooks": {"PreToolUse": []}})
    machine.install("droid", "--on", "tool:before", "true")
    machine.write(".factory/hooks.json", {"PreToolUse": []})
    assert "hooks.json has no entry for PreToolUse" in findings(machine)[0]
    machine.install("droid", "--on", "tool:before", "true")
    assert all(" note: " in finding for finding in findings(machine, code=0))


@pytest.mark.parametrize(
    ("agent", "name", "record"),
    [
        ("claude-code", "~/.claude.json", '{"projects": {ROOT: {"hasTrustDialogAccepted": true}}}'),
        ("gemini-cli", "~/.gemini/trustedFolders.json", '{ROOT: "TRUST_FOLDER"}'),
        ("copilot", "~/.copilot/config.json", '// managed\n{"trustedFolders": [ROOT]}'),
        ("mistral-vibe", "~/.vibe/trusted_folders.toml", "trusted = [ROOT]"),
    ],
)
def test_a_hook_is_untrusted_until_the_person_trusts_this_project(machine, agent, name, record):
    machine.install(agent, "true")
    machine.write(name, record.replace("ROOT", '"/another"'))
    assert only_finding(machine).startswith(f"{agent} untrusted: ")
    machine.write(name, record.replace("ROOT", json.dumps(str(machine.project))))
    assert findings(machine, code=0) == []
    machine.write(name, record.replace("ROOT", json.dumps(machine.project.as_posix())))
    assert findings(machine, "--no-probe", code=0) == []
    assert "To do" not in machine.install(agent, "true")


def test_it_finds_a_hook_that_would_fire_twice(machine):
    machine.write("hook", "#!/bin/sh\n", 0o755)
    machine.install("devin claude-code", "./hook")
    assert [each for each in findings(machine, "--no-probe") if " twice: " in each] == []
    assert "will fire twice" in machine.install("devin", "--user", "./hook")
    assert [each.split("Run: ")[-1][:33] for each in findings(machine, "--no-probe") if " twice: " in each] == [
        "hookonce uninstall --user --agent",
        "hookonce uninstall --agent devin ",
    ]
    machine.hookonce("uninstall", "--user", "./hook")
    by_hand = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/hook'}]}]}}
    machine.write(".claude/settings.local.json", by_hand)
    assert [each.split()[0] for each in findings(machine, "--no-probe") if "did not write" in each] == [
        "claude-code",
        "devin",
    ]


def test_it_names_an_agent_that_lacks_the_hook(machine):
    machine.install("qwen-code", "true")
    machine.program("codex")
    assert "--agent codex" in machine.report("doctor")["findings"][0]["fix"]


@pytest.mark.core
@pytest.mark.parametrize("event", ["tool:before", "turn:stop"])
def test_an_entry_that_its_shell_cannot_run_is_broken(machine, event):
    machine.set_up(f'[hooks.audit]\non = "{event}"', "codex qwen-code")
    assert findings(machine, code=0) == []
    shell = machine.program(either("odd-shell", "pwsh.exe"), "sys.exit('unknown syntax')")
    machine.set_env(SHELL=shell)
    assert only_finding(machine).startswith("codex broken: Its entry does not reach the hooks. unknown syntax")


@pytest.mark.core
@windows_only
def test_on_windows_it_starts_the_entry_in_cmd_or_in_gits_bash_as_the_agent_does(machine, monkeypatch):
    machine.set_env(PROGRAMFILES=machine.home)
    machine.set_up("[hooks.guard]", "qwen-code devin")
    assert only_finding(machine, code=0).startswith("devin note: Its entry needs git-bash")
    stand_in(machine.path("~/Git/bin/bash.exe"), "sys.exit(f'bash {sys.argv[1]}')")
    assert only_finding(machine).startswith("devin broken: Its entry does not reach the hooks. bash -c")
    machine.set_up("[hooks.guard]", "qwen-code")
    machine.set_env(MSYSTEM="MINGW64")
    assert only_finding(machine).startswith("qwen-code broken: Its entry does not reach the hooks. bash -c")
    monkeypatch.delenv("MSYSTEM")
    # An entry for sh, as cmd reads it. The launcher is sound, so only starting the entry shows the fault.
    monkeypatch.setattr(_Entry, "for_cmd", _Entry.for_sh)
    machine.hookonce("sync")
    assert only_finding(machine).startswith("qwen-code broken: Its entry does not reach the hooks.")


@pytest.mark.core
def test_it_starts_no_program_that_lies_in_the_project(machine):
    machine.set_up("[hooks.guard]", "qwen-code")
    for name in ("codex", "git"):
        stand_in(machine.path(name), f"open({str(machine.path('planted'))!r}, 'w')")
    assert (machine.report("doctor")["agents"], machine.path("planted").exists()) == ([], False)


def test_a_function_is_loaded_and_not_called(machine):
    machine.write("a.py", "def handle(event):\n    open('called', 'w')")
    machine.set_up('[hooks.a]\ncall = "a.py:handle"', "qwen-code")
    assert (findings(machine, code=0), machine.path("called").exists()) == ([], False)
    machine.set_up('[hooks.a]\ncall = "a.py:handel"', "qwen-code")
    assert "a.py has no function handel" in only_finding(machine)


def test_five_hooks_for_six_agents_fit_a_screen_and_each_thing_is_said_once(machine):
    for name in ("claude", "codex", "gemini", "copilot", "cursor-agent", "opencode"):
        machine.program(name, "print(1.0)")
    machine.write("a.py", "import absent_module")
    tables = '[hooks.guard]\n[hooks.secrets]\n[hooks.format]\n[hooks.tests]\n[hooks.a]\ncall = "a.py:handle"'
    machine.set_up(tables, "claude-code codex gemini-cli copilot cursor opencode")
    lines = machine.hookonce("doctor", code=1).output.splitlines()
    assert sum(len(line) // 100 + 1 for line in lines) <= 24
    assert [line for line in lines if "absent_module" in line] == [
        "a: It cannot import absent_module. Install that where the hook runs."
    ]
    assert len(set(lines)) == len(lines)


def test_the_support_table_says_what_each_agent_honours(machine):
    machine.program("qwen")
    claude, qwen = machine.report("agents", "claude-code", "qwen-code")["agents"]
    assert {"block", "modify", "ask"} <= set(claude["events"]["tool:before"]["answers"])
    assert (claude["found"], qwen["found"], "modify" in qwen["events"]["tool:before"]["answers"]) == (
        False,
        True,
        False,
    )
    rows = {
        line.split()[0]: line.split()[1:] for line in machine.hookonce("agents").output.splitlines() if line.strip()
    }
    assert rows["windsurf"] == ["hooks", "docs", "yes", "-", "-", "yes", "-", "-"]
    assert "PreToolUse" in machine.hookonce("agents", "codex").output


def test_an_answer_that_a_failed_turn_does_not_take_is_for_some_calls_only(machine):
    codex, opencode = machine.report("agents", "codex", "opencode")["agents"]
    assert codex["events"]["turn:stop"]["onlyForSomeCalls"] == []
    assert opencode["events"]["turn:stop"]["onlyForSomeCalls"] == ["block", "keep_working", "halt"]
    assert "block (some)" in machine.hookonce("agents", "opencode").output


def test_a_committed_switch_is_reported_on_a_machine_without_that_agent(machine):
    machine.write(".claude/settings.json", {"disableAllHooks": True})
    machine.set_up("[hooks.guard]")
    assert "`disableAllHooks` in" in machine.hookonce("doctor", "--no-probe", code=1).output
