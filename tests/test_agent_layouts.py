"""The agents whose settings, or whose way to the project's file, are unlike Claude Code's."""

import json

import pytest

from conformance.corpus import payload
from hookonce._install.runtime import Runtime
from hookonce._toml import loads
from tests.systems import windows_lacks

RULE = '[rules.harm]\ncommand = "mkdir harm"\nblock = "No harm."\n'
OWN = {"hooks": [{"type": "command", "command": "mine"}]}
PROJECTS, USERS = ".openhands/hooks.json", "~/.openhands/hooks.json"


def findings(machine, code=1):
    report = machine.report("doctor", "--no-probe", code=code)
    return " ".join(each["text"] for hook in report["hooks"] for each in hook["findings"])


@pytest.mark.parametrize("agent", ["kimi-code", "junie", "openhands"])
def test_the_users_entry_runs_the_projects_file(machine, agent):
    machine.set_up(RULE, agent)
    assert sorted(path.name for path in machine.project.iterdir()) == [".git", ".hookonce", "hookonce.toml"]
    machine.hookonce("sync", "--user", "--agent", agent)
    results = [machine.send(agent, scope="user", command=command) for command in ("mkdir harm", "ls")]
    assert ([each.action for each in results], "No harm." in results[0].message) == (["block", "approve"], True)


def test_a_projects_own_openhands_file_gets_the_entries_and_they_run_the_users_hooks_too(machine):
    machine.set_up('[rules.mine]\ncommand = "mkdir mine"\nblock = "Not mine."', "openhands", user=True)
    machine.program("openhands")
    machine.write(PROJECTS, {"hooks": {"PreToolUse": [OWN]}})
    assert "in place of your own entries" in findings(machine)
    machine.set_up(RULE, "openhands")
    assert [machine.send("openhands", command=f"mkdir {name}").action for name in ("harm", "mine")] == ["block"] * 2
    assert findings(machine, code=0) == ""


def test_an_openhands_file_keeps_its_own_layout_and_spelling(machine):
    before = machine.write(USERS, {"pre_tool_use": [OWN]}).read_bytes()
    machine.install("openhands", "--user", "guard")
    settings = machine.json(USERS)
    assert ("hooks" in settings, "PreToolUse" in settings, len(settings["pre_tool_use"])) == (False, False, 2)
    machine.hookonce("uninstall", "--user", "guard")
    assert machine.path(USERS).read_bytes() == before


@pytest.mark.parametrize(
    ("entry", "told"), [('event = "Stop"\nname = "a"', "the key `name`"), ('event = "Stopp"', "its event `Stopp`")]
)
def test_one_odd_entry_of_the_persons_voids_all_of_kimi_codes_hooks(machine, entry, told):
    path = machine.write("~/.kimi-code/config.toml", f'[[hooks]]\n{entry}\ncommand = "mine"\n')
    assert told in machine.install("kimi-code", "--user", "guard")
    assert told in findings(machine)
    ours = loads(path.read_text())["hooks"][1:]
    assert {(*sorted(each), each["timeout"]) for each in ours} == {("command", "event", "timeout", 600)}


def test_junie_gets_no_entry_where_silence_grants(machine):
    machine.install("junie", "--user", "--on", "all", "--", "true")
    assert "PreToolUse" in machine.json("~/.junie/config.json")["hooks"]
    assert "PermissionRequest" not in machine.json("~/.junie/config.json")["hooks"]


@windows_lacks("sh")
def test_junies_entry_finds_the_project_from_junies_own_folder(machine):
    machine.set_up(RULE, "junie")
    machine.hookonce("sync", "--user", "--agent", "junie")
    values = {"command": "mkdir harm", "project": str(machine.project)}
    assert machine.send("junie", scope="user", cwd=machine.path("~/.junie"), **values).action == "block"


def test_the_files_of_kiro_antigravity_and_crush(machine):
    machine.write(".agents/hooks.json", {"mine": {"Stop": OWN["hooks"]}})
    machine.set_up(RULE, "kiro antigravity crush")
    kiro, agy = machine.json(".kiro/hooks/hookonce.json"), machine.json(".agents/hooks.json")
    assert (kiro["version"], sorted(kiro["hooks"][0])) == ("v1", ["action", "name", "timeout", "trigger"])
    assert sorted(kiro["hooks"][0]["action"]) == ["command", "type"]
    assert agy["mine"] == {"Stop": OWN["hooks"]}
    assert (agy["hookonce"]["PreToolUse"][0]["matcher"], agy["hookonce"]["SessionStart"][0]["type"]) == ("*", "command")
    assert sorted(machine.json("crush.json")["hooks"]["PreToolUse"][0]) == ["command", "name", "timeout"]
    assert not machine.path("hookonce").exists()
    machine.hookonce("sync", "--check")


@pytest.mark.core
def test_antigravitys_entry_names_the_event_and_may_start_beside_its_file(machine):
    machine.write("own.py", "import hookonce\nprint(hookonce.read('block').event, file=open('seen', 'a'))")
    machine.set_up('[hooks.own]\nprogram = ["own.py"]\non = ["tool:before", "tool:after"]', "antigravity")
    stdin, start = payload("antigravity/PreToolUse-run_command").stdin, machine.path(".agents")
    said = [
        json.loads(machine.fire("antigravity", name, stdin, start).stdout) for name in ("PreToolUse", "PostToolUse")
    ]
    assert (said, machine.path("seen").read_text().split()) == (
        [{"decision": "allow"}, {}],
        ["tool:before", "tool:after"],
    )


@windows_lacks("sh")
def test_without_sh_crushs_entry_refuses(machine):
    machine.set_up(RULE, "crush")
    (machine.programs / "sh").unlink()
    assert machine.send("crush").action == "block"


def test_a_runtime_that_lacks_an_agent_must_be_upgraded_first(machine, monkeypatch):
    """It would take the file for a broken one, and refuse every call."""
    machine.set_up(RULE)
    assert Runtime(machine.path(".hookonce/hookonce.pyz").read_bytes()).unknown_among(["goose", "acme"]) == ["acme"]
    monkeypatch.setattr(Runtime, "unknown_among", lambda _, agents: [each for each in agents if each == "goose"])
    assert "no agent goose. Run: hookonce sync --upgrade" in machine.hookonce("sync", "--agent=goose", code=1).output
