"""Each SDK, built from its package outside the checkout, under a real agent."""

import json

import pytest

from live.test_control import THREE, file_for, hookonce, scripted
from live.test_install import install, run_after
from sdks.tests.packages import LANGUAGES, consumer

every_language = pytest.mark.parametrize("language", LANGUAGES)


def folders_of(language):
    built = consumer(language)
    folders = [built.folder, *([built.runtime.parent, built.runtime.parents[1] / "lib"] if built.runtime else [])]
    if language == "dotnet":
        folders.append(built.runtime.parents[1])  # conda-forge's links to the libraries around it
    return folders


@pytest.mark.core
@every_language
@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_example_stops_a_force_push(runner, language):
    hook = {"hooks": [" ".join(consumer(language).command("block"))], "folders": folders_of(language)}
    assert runner.run(command="echo git push > marker", **hook).made("marker")
    assert not runner.run(command="echo git push --force > marker", **hook).made("marker")


@every_language
@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_guard_whose_child_prints_blocks(runner, language):
    probe = " ".join(["env PROBE_SCRIPT='echo checked'", *consumer(language).command("probe"), "child block"])
    run = runner.run(hooks=[probe], folders=folders_of(language))
    assert (runner.control().made("marker"), run.made("marker")) == (True, False)


@every_language
@pytest.mark.parametrize("agent", ["codex", "gemini-cli"])
def test_a_guard_that_waits_for_a_slow_child_blocks(runner, language):
    probe = " ".join(["env PROBE_SCRIPT='sleep 30; true'", *consumer(language).command("probe"), "child block"])
    guard = install(runner, "--on", "tool:before", "--on-error", "block", "--timeout", "10", command=probe)
    run = run_after(runner, [guard], folders=folders_of(language))
    assert (run.made("marker"), run.model_saw("did not answer within 8000 ms")) == (False, True)


@pytest.mark.parametrize("language", ["typescript", "go"])
@pytest.mark.parametrize("agent", THREE)
def test_a_guard_in_another_language_needs_no_parser(runner, language):
    table = (
        f'[hooks.publishing]\nprogram = {json.dumps(consumer(language).command("publishing"))}\non = ["tool:before"]'
    )
    # This npm only leaves a mark.
    files = {"project/hookonce.toml": file_for(runner, table), "project/npm": "#!/bin/sh\ntouch ran-$3"}
    calls = ['echo "npm publish" > echoed', "./npm --tag x pack", "./npm --tag x publish"]
    run = scripted(runner.seeing(*folders_of(language)), calls, [["chmod", "+x", "npm"], hookonce("sync")], files)
    assert [run.made(name) for name in ("echoed", "ran-pack", "ran-publish")] == [True, True, False]
    assert run.model_saw("NO-PUBLISHING")
