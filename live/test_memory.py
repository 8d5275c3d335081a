"""Hooks that remember, or read the conversation."""

import copy
import json
from dataclasses import replace

import pytest

from hookonce._generated.transcripts import FORMATS
from live.agents import all_agents
from live.conversation import held
from live.test_control import THREE, file_for, hookonce, scripted
from tests.recipes import recipe, recipe_table
from tests.test_transcript import assert_is_the_conversation, whole

KEEPING = [form["dialect"] for form in FORMATS.values() if form["dialect"] in all_agents()]
GIT = "git -c user.name=test -c user.email=test@example.invalid"


@pytest.mark.parametrize("agent", KEEPING)
def test_the_transcript_is_the_conversation(runner, monkeypatch):
    run = held(runner)
    stops = [note["reply"] for note in run.notes if note["event"]["event"] == "turn:stop"]
    codes = [note["exitCode"] for note in run.notes if note["event"]["event"] == "tool:after"]
    replies = ["FIRST-REPLY", "done"][: 1 + (run.model_saw("GO-ON") and "second stop" not in runner.agent.lacks)]
    assert stops == (replies if runner.caller != "continue" else [])
    # Droid has no event after a failed command, and Goose writes its result only after the hooks.
    unlike_the_rest = {"continue": [], "droid": [0], "cline": [3], "goose": [0]}
    assert [code for code in codes if isinstance(code, int)] == unlike_the_rest.get(runner.caller, [0, 3])
    monkeypatch.setattr("os.environ", {"HOME": str(run.folder / "home")})
    assert_is_the_conversation(runner.caller, whole(runner.caller, run.folder / "home")[0])


def with_recipe(runner, name, calls, files=None, setup=(), change=("", "")):
    own = {"hookonce.toml": file_for(runner, recipe_table(name)), f"{name}.py": recipe(name).replace(*change)}
    files = {f"project/{path}": text for path, text in {**own, **(files or {})}.items()}
    return scripted(runner, calls, [*setup, hookonce("sync")], files)


@pytest.mark.parametrize("agent", [pytest.param(x, marks=[pytest.mark.core] * (x == "codex")) for x in THREE])
def test_a_commit_waits_for_passing_tests(runner):
    def commit(name):
        return f"{GIT} commit --allow-empty -m {name}"

    calls = [commit("UNTESTED"), "sh tests.sh", commit("FAILING"), "touch fixed", "sh tests.sh", commit("PASSING")]
    calls += ["touch changed", commit("STALE"), "git log --format=%s > commits.txt"]
    files, setup = {"tests.sh": "test -e fixed"}, [["git", "init", "--quiet"]]
    run = with_recipe(runner, "tested", calls, files, setup, ('"pytest"', '"sh tests.sh"'))
    assert run.text_of("commits.txt") == "PASSING\n"


@pytest.mark.parametrize("agent", THREE)
def test_the_rate_is_limited(runner):
    run = with_recipe(runner, "rate_limit", [f"touch {number}" for number in range(4)], change=("30, 60", "2, 600"))
    assert [run.made(str(number)) for number in range(4)] == [True, True, False, False]
    assert run.model_saw("At most 2 calls")


@pytest.mark.parametrize("agent", THREE)
def test_a_loop_of_identical_calls_is_stopped(runner):
    run = with_recipe(runner, "no_loops", [*["echo x >> runs.txt"] * 4, "echo y >> runs.txt"])
    assert (run.text_of("runs.txt").split(), run.model_saw("three times in a row")) == (list("xxxy"), True)


@pytest.mark.parametrize("agent", [*THREE, "copilot", "droid", "mistral-vibe"])
def test_the_agent_works_until_its_reply_says_the_word(runner):
    replies = [{"text": "Nearly."}, "touch first", {"text": "Soon."}, {"text": "All FINISHED."}, "touch second"]
    run = with_recipe(runner, "until_done", replies)
    assert (run.made("first"), run.made("second"), len(run.sent())) == (True, False, 4)


@pytest.mark.parametrize("agent", THREE)
def test_replay_finds_what_a_new_rule_would_have_stopped(runner):
    def launch(setting):
        first = runner.agent.launch(setting)
        replay = " ".join(hookonce("replay", "--here", "--json", "draft.toml"))
        return replace(first, commands=[*first.commands, ["sh", "-c", f"{replay} > replay.json"]])

    own = copy.copy(runner)
    own.agent = replace(runner.agent, launch=launch)
    files = {"project/draft.toml": 'version = 1\n[rules.folders]\ncommand = "mkdir"\nblock = "No."'}
    report = json.loads(scripted(own, ["touch marker", "mkdir folder"], [], files).text_of("replay.json"))
    assert (report["calls"], [stop["call"] for stop in report["rules"]["folders"]]) == (2, ["mkdir folder"])
