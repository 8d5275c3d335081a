"""`allow`, `pause`, `resume` and `final`."""

import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._person.terminal import CannotDo, seconds_of
from hookonce._state.overrides import current_overrides
from tests.systems import WINDOWS, windows_lacks

ASKING = '[rules.asking]\ncommand = "touch"\nask = "Sure?"\n'
BLOCKING = '[rules.blocking]\ncommand = "mkdir"\nblock = "No."\n'
OWN = '[hooks.own]\ncall = "own.py:handle"\non = "tool:before"\non_error = "block"\n'


def actions(machine, *commands, agent="codex", **more):
    return [machine.send(agent, command=command, **more).action for command in commands]


def allow_last(machine, **more):
    return machine.at_terminal("allow", machine.decisions()[-1]["id"], **more)


def answering(machine, expression):
    machine.write("own.py", f"from hookonce import *\ndef handle(event):\n    return {expression}")


@pytest.mark.slow
def test_ask_is_usable_under_every_agent(machine):
    machine.set_up(ASKING, "all")
    for agent in (agent for agent in AGENTS if agent != "hermes"):
        first = machine.send(agent, command="touch a")
        named = re.findall(r"allow ([0-9a-f]{10})", first.message)
        assert named == [machine.decisions()[-1]["id"]] * (first.action == "block"), agent
        allow_last(machine)
        assert actions(machine, "touch a", "touch a", agent=agent) == ["approve", first.action], agent


@pytest.mark.core
def test_exactly_that_call_passes_once_in_that_project(machine):
    machine.set_up(BLOCKING, "codex")
    machine.set_up(BLOCKING, "codex", user=True)
    assert actions(machine, "mkdir a") == ["block"]
    assert "mkdir a" in allow_last(machine)
    assert actions(machine, "mkdir b", "mkdir a; mkdir b") == ["block", "block"]
    assert actions(machine, "mkdir a", cwd=machine.write("sub/x", "").parent) == ["block"]
    assert actions(machine, "mkdir a", cwd=machine.home, scope="user") == ["block"]
    assert actions(machine, "mkdir a", "mkdir a") == ["approve", "block"]
    first, grant, *_, used, _ = machine.decisions()
    assert (grant["kind"], grant["decision"], used["allowed"]) == ("allow", first["id"], [first["id"]])


def test_other_content_is_another_call_and_another_description_is_not(machine):
    machine.set_up(BLOCKING + '[rules.frozen]\nwrite = "*.md"\nblock = "No."')

    def action(tool, **given):
        return machine.send("claude-code", call=(tool, given)).action

    action("Write", file_path="a.md", content="one")
    allow_last(machine)
    assert [action("Write", content=text, file_path="a.md") for text in ("two", "one")] == ["block", "approve"]
    action("Bash", command="mkdir a", description="Make it")
    allow_last(machine)
    assert action("Bash", command="mkdir a", dangerouslyDisableSandbox=True) == "block"
    assert action("Bash", command="mkdir a", description="Try again") == "approve"


@pytest.mark.core
def test_of_many_calls_at_once_one_passes(machine):
    machine.set_up(BLOCKING, "codex")
    actions(machine, "mkdir a")
    allow_last(machine)
    with ThreadPoolExecutor(6) as pool:
        found = sorted(pool.map(lambda _: actions(machine, "mkdir a")[0], range(6)))
    assert found == ["approve"] + ["block"] * 5


@pytest.mark.parametrize(("seconds_ago", "action"), [(500, "approve"), (601, "block"), (-3600, "block")])
def test_a_grant_lasts_ten_minutes(machine, monkeypatch, seconds_ago, action):
    machine.set_up(BLOCKING, "codex")
    actions(machine, "mkdir a")
    name, now = machine.decisions()[-1]["id"], time.time()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now - seconds_ago)
        machine.at_terminal("allow", name)
    assert actions(machine, "mkdir a") == [action]


def test_only_a_yes_at_a_terminal_counts(machine):
    machine.set_up(BLOCKING, "codex")
    actions(machine, "mkdir a")
    for words in (["allow", machine.decisions()[-1]["id"]], ["pause", "--for=1h"]):
        assert "needs a terminal" in machine.hookonce(*words, typed="y\n", code=1).output
        for answer in ("", "n", "yes, but"):
            assert "[y/N]" in machine.at_terminal(*words, answer=answer, code=1)
    assert actions(machine, "mkdir a") == ["block"]


def test_it_lifts_only_the_rules_that_the_person_saw(machine):
    machine.set_up('[hooks.guard]\npacks = "git"', "codex")
    both = "git push --force; git branch -D old"
    actions(machine, both)
    assert "git-" not in allow_last(machine).replace(str(machine.project), "")
    assert "git branch -D old" in machine.send("codex", command=both).message
    assert "guard/git-" in allow_last(machine)
    assert actions(machine, both, both) == ["approve", "block"]


@pytest.mark.parametrize(
    ("seen", "then", "action"),
    [
        ("ask('A')", "ask('B')", "approve"),
        ("block('A')", "block('A')", "approve"),
        ("1 / 0", "1 / 0", "approve"),
        ("ask('A')", "block('B')", "block"),
        ("block('A')", "1 / 0", "block"),
        ("1 / 0", "block('A')", "block"),
        ("block('A')", "skip_prompt()", "approve"),
    ],
)
def test_a_grant_for_a_hook_is_for_what_it_did_and_skips_no_prompt(machine, seen, then, action):
    answering(machine, seen)
    machine.set_up(OWN)
    machine.send("claude-code")
    allow_last(machine)
    answering(machine, then)
    assert machine.send("claude-code").action == action


def test_a_refusal_in_the_agents_own_json_can_be_allowed(machine):
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No."}
    printed = {"hookSpecificOutput": answer, "suppressOutput": True}
    machine.write("own.py", f"import json\nprint(json.dumps({printed}))")
    machine.set_up('[hooks.own]\nprogram = ["own.py"]\non = "tool:before"')
    machine.send("claude-code")
    allow_last(machine)
    assert actions(machine, "ls", "ls", agent="claude-code") == ["approve", "block"]


def test_one_yes_covers_both_scopes_that_refused(machine):
    machine.set_up(ASKING, "codex")
    machine.set_up(ASKING.replace("asking", "mine"), "codex", user=True)

    def both():
        return [actions(machine, "touch a", scope=scope)[0] for scope in ("project", "user")]

    both()
    assert re.findall(r"Rule +(\w+): ask", allow_last(machine)) == ["mine", "asking"]
    assert (both(), both()) == (["approve", "approve"], ["block", "block"])


@pytest.mark.parametrize("is_trusted", [False, True])
def test_they_reach_a_project_that_the_users_entry_runs(machine, is_trusted):
    machine.set_up(BLOCKING + BLOCKING.replace("blocking", "firm").replace("mkdir", "rmdir") + "final = true", "hermes")
    machine.hookonce("sync", "--user", "--agent=hermes")
    machine.hookonce("trust", *["--revoke"] * (not is_trusted))
    place = {"agent": "hermes", "scope": "user"}
    actions(machine, "mkdir a", **place)
    allow_last(machine)
    assert actions(machine, "mkdir a", "mkdir a", **place) == ["approve", "block"]
    machine.at_terminal("pause", "--for=1h")
    assert actions(machine, "mkdir a", "rmdir a", **place) == ["approve", "block"]


def test_a_pause_switches_off_what_it_names_and_touches_no_file(machine):
    machine.set_up(ASKING + BLOCKING + "[hooks.guard]", "codex")
    lines, before = ["touch a", "mkdir a", "git push --force", "git reset --hard"], machine.snapshot()

    def passing():
        return [line for line, action in zip(lines, actions(machine, *lines)) if action == "approve"]

    machine.at_terminal("pause", "blocking", "--for=1h")
    machine.at_terminal("pause", "guard/push", "--for=1h")
    assert (passing(), machine.snapshot()) == (["mkdir a", "git push --force"], before)
    assert "guard/push is paused" in machine.hookonce("resume", "blocking").output
    assert "guard/push is paused" in machine.hookonce("doctor").output
    machine.at_terminal("pause", "guard", "--for=1h")
    assert passing() == lines[2:]
    machine.at_terminal("pause", "--for=1h")
    assert passing() == lines
    assert "block" in machine.hookonce("check", "--shell", "mkdir a").output
    machine.hookonce("resume")
    assert passing() == []
    assert [x["kind"] for x in machine.decisions("--rule", "blocking") if x["kind"] != "decision"] == [
        "pause",
        "resume",
    ]


def test_a_pause_ends_by_itself_and_is_for_one_project(machine, monkeypatch):
    machine.set_up(BLOCKING, "codex", user=True)
    machine.at_terminal("pause", "--for=1h")
    assert [actions(machine, "mkdir a", scope="user", cwd=x)[0] for x in (None, machine.home)] == ["approve", "block"]
    later = time.time() + 3601
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        assert current_overrides("pause", str(machine.project)) == {}
    assert actions(machine, "mkdir a", scope="user") == ["block"]


def test_a_pause_is_announced_at_each_sessions_start_or_first_event(machine):
    machine.set_up(BLOCKING)
    machine.at_terminal("pause", "blocking", "--for=1h")
    sent = [("start", "a"), ("shell", "a"), ("start", "a"), ("shell", "b"), ("shell", "b")]
    notices = [machine.send("claude-code", kind, session=session).notice or "" for kind, session in sent]
    assert ["blocking is paused" in text for text in notices] == [True, False, True, True, False]


def test_what_is_final_is_beyond_both(machine):
    machine.set_up(ASKING + "final = true\n" + BLOCKING + "[hooks.guard]\nfinal = true", "codex")
    for command, name in (("touch a", "asking"), ("git push --force", "guard/push")):
        assert "allow" not in machine.send("codex", command=command).message
        assert f"{name} is final" in allow_last(machine, code=1)
        assert f"{name} is final" in machine.at_terminal("pause", name, "--for=1h", code=1)
    assert "stay on: guard, asking" in machine.at_terminal("pause", "--for=1h")
    assert actions(machine, "touch a", "git push --force", "mkdir a") == ["block", "block", "approve"]


def test_a_rule_that_became_final_ignores_an_earlier_grant(machine):
    machine.set_up(BLOCKING, "codex")
    actions(machine, "mkdir a")
    allow_last(machine)
    machine.set_up(BLOCKING + "final = true", "codex")
    assert actions(machine, "mkdir a") == ["block"]


def test_neither_gets_past_a_broken_file(machine):
    machine.set_up(BLOCKING, "codex")
    machine.at_terminal("pause", "--for=1h")
    machine.write("hookonce.toml", "oops")
    assert actions(machine, "ls") == ["block"]
    assert "set-up is broken" in allow_last(machine, code=1)


def test_wrong_names_and_times(machine):
    machine.set_up(BLOCKING + "[hooks.guard]")
    for words, told in {"blokcing 1h": "`blocking`?", "push 1h": "`guard/push`?", "guard 8d": "to 7 days"}.items():
        assert told in machine.at_terminal("pause", words.split()[0], "--for", words.split()[1], code=1)
    assert [seconds_of(text) for text in ("90s", "1h30m", " 2 Days", "5min")] == [90, 5400, 172800, 300]
    for text in ("", "5", "1.5h", "-1h", "1 month"):
        with pytest.raises(CannotDo):
            seconds_of(text)


@windows_lacks("pseudo-terminals")
def test_the_command_in_the_refusal_works_with_nothing_installed(machine):
    import pty

    machine.project = machine.project.rename(machine.project.with_name("it's a $project"))
    machine.cd(machine.project)
    machine.set_up(ASKING, "codex")
    (line,) = re.findall("terminal: (.*)", machine.send("codex", command="touch a").message)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    streams = {"stdin": terminal, "stdout": terminal}
    code = subprocess.call(["/bin/sh", "-c", line], cwd=machine.home, env=machine.env, **streams)
    shown = os.read(keyboard, 10_000)
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert (code, b"Sure?" in shown, actions(machine, "touch a")) == (0, True, ["approve"])


@pytest.mark.core
def test_the_launcher_explains_and_leaves_the_persons_shell_open(machine):
    machine.set_up(BLOCKING, "codex")
    actions(machine, "mkdir a")
    launcher = r"call .hookonce\run.cmd" if WINDOWS else "sh .hookonce/run"
    script = machine.write("typed.cmd", f"{launcher} why\n{launcher} pause --for 1h\necho STILL-OPEN\n")
    shell = [os.environ["COMSPEC"], "/c"] if WINDOWS else ["/bin/sh"]
    done = subprocess.run([*shell, str(script)], env=machine.env, input="y\n", capture_output=True, text=True)
    assert [text in done.stdout for text in ("runs mkdir a", "STILL-OPEN")] == [True, True]
    assert "needs a terminal" in done.stderr
