"""`hookonce replay`."""

import json
import os

import pytest

from conformance.transcripts import recorded_agents, restore

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3

RULE = '[rules.markers]\nwrite = "marker"\nblock = "No markers."\n'


@pytest.fixture
def past(machine, monkeypatch, tmp_path):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    machine.set_env(HERMES_HOME=machine.home / ".hermes", XDG_STATE_HOME=tmp_path / "state")

    def write(*steps, name="one", cwd=machine.project):
        """A step is a command, or a prompt in a list."""
        lines = []
        for step in steps:
            call = [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": step}}]
            kind, content = ("user", step[0]) if isinstance(step, list) else ("assistant", call)
            lines.append(json.dumps({"type": kind, "message": {"content": content}, "cwd": str(cwd)}) + "\n")
        return machine.write(f"~/.claude/projects/p/{name}.jsonl", "".join(lines))

    return write


def calls_by_rule(report):
    return {name: [stop["call"] for stop in stops] for name, stops in report["rules"].items()}


def test_every_agents_conversation_is_judged(machine, past):
    for agent in recorded_agents():
        restore(agent, machine.home)
    machine.path("~/project/.aider.chat.history.md").rename(machine.path(".aider.chat.history.md"))
    machine.set_up(RULE)
    report = machine.report("replay")
    assert sorted(stop["agent"] for stop in report["rules"]["markers"]) == recorded_agents()
    assert (report["conversations"], report["unread"]) == (len(recorded_agents()), [])


def test_rules_guards_and_prompts_are_judged_and_nothing_runs(machine, past):
    past("touch marker", "git push --force origin main", "cat .env", "ls", ["deploy it"], "terraform destroy")
    machine.write("own.py", "open('ran', 'w')")
    machine.set_up("""
        [hooks.guard]
        packs = ["all"]
        [hooks.secrets]
        [hooks.audit]
        [hooks.own]
        call = "own.py:handle"
        on_error = "block"
        [rules.deploys]
        prompt = "deploy"
        block = "No."
        [rules.advice]
        command = "ls"
        notice = "Hello."
    """)
    before = machine.snapshot()
    report = machine.report("replay")
    stopped = {name.split("/")[0]: [] for name in report["rules"]}
    for name, calls in calls_by_rule(report).items():
        stopped[name.split("/")[0]] += calls
    assert {name: sorted(calls) for name, calls in stopped.items()} == {
        "guard": ["git push --force origin main", "terraform destroy"],
        "secrets": ["cat .env"],
        "deploys": ["deploy it"],
    }
    assert (report["calls"], report["prompts"], report["notRun"]) == (5, 1, ["audit", "own"])
    assert (machine.snapshot(), machine.decisions()) == (before, [])


def test_a_draft_is_tried_and_the_filters_narrow_it(machine, past, tmp_path):
    past("touch marker")
    os.utime(past("rm marker", name="old"), (1000, 1000))
    past("echo > marker", name="elsewhere", cwd=tmp_path / "elsewhere")
    draft = machine.write("draft.toml", f"version = 1\n{RULE}")
    for options, count in [([], 3), (["--here"], 2), (["--since", "7d"], 2), (["--agent", "codex"], 0)]:
        assert len(calls_by_rule(machine.report("replay", draft, *options)).get("markers", [])) == count


def test_a_damaged_conversation_is_named_and_the_rest_is_judged(machine, past):
    path = past("touch marker", "rm marker")
    path.write_bytes(path.read_bytes().replace(b"\n", b'\n{"cut\n', 1))
    machine.write(str(machine.home / ".hermes/state.db"), "no database")
    machine.set_up(RULE)
    output = machine.hookonce("replay").output
    assert [text in output for text in ("markers: 2", "one.jsonl has a line that is cut", "state.db")] == [True] * 3


def test_what_is_shown_is_masked_and_stays_text(machine, past):
    past(f"touch marker '\x1b[2J[bold]' {TOKEN}")
    machine.set_up(RULE)
    output = machine.hookonce("replay").output
    assert ("\\x1b[2J[bold]" in output, "\x1b" in output, TOKEN in output) == (True, False, False)


def test_with_nothing_to_try_or_to_read_it_says_so(machine, past):
    assert "no hookonce.toml" in machine.hookonce("replay", code=1).output
    machine.set_up("[hooks.audit]")
    assert "nothing to try" in machine.hookonce("replay", code=1).output
    machine.set_up(RULE)
    assert "No conversation was found" in machine.hookonce("replay").output


def test_one_rule_is_shown_by_its_name_and_a_misspelt_name_is_refused(machine, past):
    past("touch marker", "git push --force origin main")
    machine.set_up(f"[hooks.guard]\n{RULE}")
    for typed, shown in [("markers", "markers"), ("guard", "guard/push"), ("push", "guard/push")]:
        assert list(machine.report("replay", "--rule", typed)["rules"]) == [shown]
    assert "Did you mean `markers`?" in machine.hookonce("replay", "--rule", "makrers", code=1).output
