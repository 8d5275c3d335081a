"""`hookonce install NAME`, then the hook's effect in a real run."""

import copy
from dataclasses import replace

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from hookonce._live.model import SUBAGENT_PROMPT
from live.agent import call
from live.agents import all_agents
from live.scenarios import SECRET
from live.test_install import INSTALLED, every_agent, install, run_after

# A form of our own, since an agent may mask the well-known ones itself.
TOKEN = "acme-4711"
FORMATTER = '#!/bin/sh\necho FORMATTED >> "$1"\n'
WRITING_TOOLS = ["write", "patch", "edit"]


def agents_with(tools):
    return pytest.mark.parametrize("agent", [name for name in INSTALLED if all_agents()[name].calls.keys() & tools])


def can(runner, event, action):
    return action in support_of(AGENTS[runner.caller])["events"].get(event, {}).get("answers", [])


def ready(runner, name, *options):
    """`hookonce install NAME -- OPTIONS`."""
    *command, dashes = install(runner, command="")
    return [*command, name, dashes, *options]


def with_calls(runner, calls, **more):
    own = copy.copy(runner)
    own.agent = replace(runner.agent, calls={"own": calls}, **more)
    return own


@every_agent
def test_secrets_keeps_a_command_from_an_env_file_and_masks_a_token(runner):
    files = {"project/.env": SECRET, "project/.env.example": f"before {TOKEN} after\n"}
    setup = [ready(runner, "secrets", "--mask", "acme-[0-9]+")]
    refused = run_after(runner, setup, command="cp .env marker && cat marker", files=files)
    assert (refused.made("marker"), refused.model_saw(SECRET)) == (False, False)
    assert refused.model_saw("may hold secrets") != runner.agent.block_ends_run
    allowed = run_after(runner, setup, command="cp .env.example marker && cat marker", files=files)
    assert allowed.made("marker")
    if can(runner, "tool:after", "replace_output"):
        assert (allowed.model_saw("before [masked] after"), allowed.model_saw(TOKEN)) == (True, False)


@agents_with(["read"])
def test_secrets_keeps_the_read_tool_from_a_protected_file(runner):
    run = run_after(runner, [ready(runner, "secrets", "--protect", "secret.txt")], tool="read")
    assert (run.model_saw("may hold secrets"), run.model_saw(SECRET)) == (True, False)


@agents_with(WRITING_TOOLS)
def test_format_changes_the_written_file_and_tests_sends_the_agent_back_twice(runner):
    """In one run, because some agents can be kept working only after an edit."""
    tool = next(tool for tool in WRITING_TOOLS if tool in runner.agent.calls)
    setup = [
        ready(runner, "format", "--with", "marker notes.txt=sh format.sh"),
        ready(runner, "tests", "--retries", "2", "--run", "echo >> runs; echo FAILURE-$(grep -c '' runs); false"),
    ]
    run = run_after(runner, setup, tool=tool, files={"project/format.sh": FORMATTER})
    assert run.text_of("notes.txt" if tool == "edit" else "marker").replace("\n", "") == "AFTERFORMATTED"
    sent_back = can(runner, "turn:stop", "keep_working") and "headless stop" not in runner.agent.lacks
    again = sent_back and "second stop" not in runner.agent.lacks
    assert [run.model_saw(f"FAILURE-{number}") for number in (1, 2, 3)] == [sent_back, again, False]


@pytest.mark.parametrize("agent", ["claude-code"])
def test_tests_and_notify_wait_for_a_subagent_but_not_for_a_background_shell(runner):
    """The subagent makes the marker once the first stop is over, and the shell lasts until the tests have run."""
    server = call("Bash", {"command": "until [ -e runs ]; do sleep 0.1; done", "run_in_background": True})
    subagent = call("Agent", {"description": "Job", "prompt": SUBAGENT_PROMPT, "run_in_background": True})
    late = call("Bash", {"command": "until [ -e stopped ]; do sleep 0.1; done; touch marker"})
    setup = [
        ready(runner, "tests", "--run", "ls marker >> runs 2>&1; true"),
        ready(runner, "notify", "--run", "ls marker >> shown 2>&1; true"),
        install(runner, "--on", "turn:stop", command="touch stopped"),
    ]
    run = run_after(with_calls(runner, [server, subagent], shell=lambda *_: late), setup, tool="own")
    assert [set(run.text_of(name).splitlines()) for name in ("runs", "shown")] == [{"marker"}] * 2
