"""`hookonce install NAME`, then the hook's effect in a real run."""

import pytest

from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from live.scenarios import SECRET
from live.test_install import INSTALLED, every_agent, install, run_after

TOKEN = "ghp" + "_" + "a1B2" * 9
FORMATTER = '#!/bin/sh\necho FORMATTED >> "$1"\n'


def agents_that(event, action):
    events = {name: support_of(AGENTS[agent.id])["events"] for name, agent in INSTALLED.items()}
    return [name for name in INSTALLED if action in events[name].get(event, {}).get("answers", [])]


def ready(runner, name, *options):
    """`hookonce install NAME -- OPTIONS`."""
    *command, dashes = install(runner, command="")
    return [[*command, name, dashes, *options]]


def writing_tool(runner):
    return next(tool for tool in ("write", "patch") if tool in runner.agent.calls)


@pytest.mark.core
@every_agent
def test_secrets_keeps_a_shell_command_from_an_env_file(runner):
    files = {"project/.env": f"A={SECRET}\n", "project/.env.example": "A=EXAMPLE\n"}
    setup = ready(runner, "secrets")
    refused = run_after(runner, setup, command="cp .env marker && cat marker", files=files)
    assert (refused.made("marker"), refused.model_saw(SECRET)) == (False, False)
    assert refused.model_saw("may hold secrets")
    assert run_after(runner, setup, command="cp .env.example marker", files=files).made("marker")


@every_agent
def test_secrets_keeps_the_read_tool_from_a_protected_file(runner):
    if "read" not in runner.agent.calls:
        pytest.skip("it has no tool that reads a file")
    run = run_after(runner, ready(runner, "secrets", "--protect", "secret.txt"), tool="read")
    assert (runner.control("read").model_saw(SECRET), run.model_saw(SECRET)) == (True, False)


@pytest.mark.parametrize("agent", agents_that("tool:after", "replace_output"))
def test_secrets_masks_a_token_in_output(runner):
    files = {"project/secret.txt": f"before {TOKEN} after\n"}
    run = run_after(runner, ready(runner, "secrets"), files=files)
    assert (run.model_saw("before [masked] after"), run.model_saw(TOKEN)) == (True, False)


@every_agent
def test_format_changes_the_file_that_the_agent_wrote(runner):
    setup = ready(runner, "format", "--with", "marker=sh format.sh")
    run = run_after(runner, setup, tool=writing_tool(runner), files={"project/format.sh": FORMATTER})
    assert run.text_of("marker").replace("\n", "") == "AFTERFORMATTED"


@pytest.mark.parametrize("agent", agents_that("turn:stop", "keep_working"))
def test_tests_sends_the_agent_back_twice_and_no_more(runner):
    setup = ready(runner, "tests", "--retries", "2", "--run", "echo TEST-$((6 * 7))-FAILED; false")
    # Some agents can be kept working only after an edit.
    tool = writing_tool(runner)
    run = run_after(runner, setup, tool=tool)
    assert run.model_saw("TEST-42-FAILED")
    assert len(run.sent()) == len(runner.control(tool).sent()) + 2
