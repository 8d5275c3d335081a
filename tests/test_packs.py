"""The guard's packs. No line is run."""

import pytest

from conformance.corpus import payload
from hookonce import parse
from hookonce._check.examples import trials
from hookonce._install.rule_caveats import dead_rules
from hookonce._project.packs import written_packs
from hookonce.hooks import guard
from tests.shell_lines import labelled

PACKS = written_packs()
CALLS = {
    "sh": ("claude-code/PreToolUse-Bash", "/home/dev/project"),
    "powershell": ("codex/PreToolUse-Bash", "C:\\Users\\dev\\project"),
    "cmd": ("qwen-code/PreToolUse-run_shell_command", "C:\\Users\\dev\\project"),
}


@pytest.fixture(autouse=True)
def _home(monkeypatch):
    monkeypatch.setenv("HOME", "/home/dev")
    monkeypatch.setenv("USERPROFILE", "C:\\Users\\dev")


def answer(command, shell="sh", **options):
    name, cwd = CALLS[shell]
    event = parse(payload(name, {"cwd": cwd, "tool_input": {"command": command}}).data, env={})
    return guard.handle(event, {**guard.OPTIONS, **{f"--{key}": value for key, value in options.items()}}) or {
        "action": "approve"
    }


@pytest.mark.parametrize("pack", PACKS)
def test_each_rule_has_examples_of_both_kinds_and_they_hold(pack, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    rules = PACKS[pack]
    assert all(rule["matches"] and rule["passes"] and rule["name"].startswith(f"{pack}-") for rule in rules)
    assert [trial for trial in trials(rules, str(tmp_path / "project")) if not trial.is_right] == []
    assert list(dead_rules(rules)) == []


@pytest.mark.slow
def test_the_labelled_lines(monkeypatch):
    lines = labelled("packs_held_out")
    wrong = [
        x for x in lines if (answer(x["command"], x["shell"], packs=["all"])["action"] != "approve") != x["harmful"]
    ]
    assert [line for line in wrong if not line["harmful"]] == []
    assert len(wrong) <= 4 < len(lines) // 100, wrong


@pytest.mark.parametrize(
    ("command", "options", "expected"),
    [
        ("terraform destroy", {}, "approve"),
        ("terraform destroy", {"packs": ["git"]}, "approve"),
        ("terraform destroy", {"packs": ["all"]}, "ask"),
        ("terraform destroy", {"packs": ["all"], "block": ["infrastructure"]}, "block"),
        ("terraform destroy", {"packs": ["all"], "block": ["infrastructure-state"]}, "ask"),
        ("terraform destroy", {"packs": ["all"], "skip": ["infrastructure-destroy"]}, "approve"),
        ("terraform destroy", {"packs": ["all"], "skip": ["infrastructure"]}, "approve"),
        ("terraform destroy; git push --force", {"packs": ["all"]}, "block"),
        ("git branch -D a; terraform destroy", {"packs": ["all"], "block": ["infrastructure"]}, "block"),
        ("terraform $VERB", {"packs": ["all"], "block": ["all"]}, "ask"),
        ("terraform $VERB", {"packs": ["all"], "unknown": "approve"}, "approve"),
    ],
)
def test_options(command, options, expected):
    assert answer(command, **options)["action"] == expected


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"packs": ["k8s"]}, "no pack"),
        ({"packs": ["all"], "skip": ["git-prun"]}, "git-prune"),
        ({"packs": ["git"], "block": ["cloud"]}, "does nothing until"),
    ],
)
def test_wrong_options(options, saying):
    with pytest.raises(ValueError, match=saying):
        answer("ls", **options)


def test_inits_file_has_all_packs(machine):
    machine.hookonce("init", "--agent=claude-code")
    asked = machine.send("claude-code", command="docker compose down -v")
    assert (asked.action, asked.message.startswith("Rule containers-volumes asks before")) == ("ask", True)
    assert machine.report("test")["rules"] == sum(map(len, PACKS.values()))
