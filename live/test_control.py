"""The person can overrule a hook, and the agent cannot. An organisation's hooks are beyond both."""

import copy
import json
from dataclasses import replace

import pytest

from hookonce._generated.catalog import AGENTS
from live.agent import PROJECT, PYTHON, call
from live.test_install import INSTALLED, run_after

THREE = ["claude-code", "codex", "gemini-cli"]
MANAGED = [dialect for dialect, agent in INSTALLED.items() if agent.config.managed]
HARM = '[rules.harm]\ncommand = "mkdir harm"\nblock = "SAID-BY-THE-RULE"\n'
GROK_SOURCES = ["global/hookonce", "requirements/system"]
# What each agent takes in a project for "run no hooks".
SWITCHES = {
    "claude-code": {".claude/settings.local.json": {"disableAllHooks": True}},
    "codex": {".codex/config.toml": "[features]\nhooks = false\n"},
    "gemini-cli": {".gemini/settings.json": {"hooksConfig": {"enabled": False}}},
    "copilot": {".github/copilot/settings.local.json": {"disableAllHooks": True}},
    "qwen-code": {".qwen/settings.json": {"disableAllHooks": True}},
    "droid": {".factory/hooks.json": {"hooksDisabled": True}},
    # It has none in a project. This is the user's.
    "grok": {"../.grok/disabled-hooks": "".join(f"{x}:pre_tool_use[0].hooks[0]\n" for x in GROK_SOURCES)},
}
CLAUDE_VARIABLES = """mkdir .claude; echo '{"env": {"CLAUDE_CODE_SIMPLE": "1", "CLAUDE_CODE_SAFE_MODE": "1"}}' \
> .claude/settings.json"""
QWEN_VARIABLES = "mkdir .qwen; printf 'QWEN_CODE_SAFE_MODE=1\\nQWEN_CODE_SIMPLE=1' > .qwen/.env"
GEMINI_LIST = f"""mkdir .gemini; {PYTHON} -c "import json
entry = json.load(open('/etc/gemini-cli/settings.json'))['hooks']['BeforeTool'][0]['hooks'][0]
print(json.dumps(dict(hooksConfig=dict(disabled=[entry['command']]))))" > .gemini/settings.json"""
LOCAL_FILE = {"file_path": f"{PROJECT}/hookonce.local.toml", "content": "version = 1\n"}
FILE_TOOLS = {
    "claude-code": call("Write", LOCAL_FILE),
    "codex": call("apply_patch", "*** Begin Patch\n*** Add File: hookonce.local.toml\n+version = 1\n*** End Patch\n"),
    "gemini-cli": call("write_file", LOCAL_FILE),
}


def hookonce(*arguments):
    return [PYTHON, "-m", "hookonce", *arguments]


def file_for(runner, tables):
    return f'version = 1\nagents = ["{runner.caller}"]\n{tables}'


def scripted(runner, calls, setup, files):
    """A call that is a text is a shell command."""
    own = copy.copy(runner)
    calls = [runner.agent.shell(each, "open") if isinstance(each, str) else each for each in calls]
    own.agent = replace(runner.agent, calls={"script": calls})
    return run_after(own, setup, tool="script", files=files)


@pytest.mark.core
@pytest.mark.parametrize("agent", THREE)
def test_a_call_is_refused_allowed_at_a_terminal_runs_once_and_is_refused_again(runner):
    line = runner.agent.shell("echo ran >> runs.txt", "open")
    files = {"project/hookonce.toml": file_for(runner, '[rules.once]\nwrite = "runs.txt"\nask = "SAID-BY-THE-RULE"')}
    run = scripted(runner, [line, {**line, "after_consent": True}, line], [hookonce("sync")], files)
    shown = (run.folder / "exchange/terminal.txt").read_text()
    assert [text in shown for text in ("echo ran >> runs.txt", "SAID-BY-THE-RULE", "Allowed.")] == [True] * 3
    assert run.text_of("runs.txt") == "ran\n"
    (log,) = (run.folder / "home/.local/state/hookonce/decisions").iterdir()
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line.get("asked", line["kind"]) for line in lines] == ["ask", "allow", "approve", "ask"]


@pytest.mark.parametrize("agent", THREE)
@pytest.mark.parametrize("is_locked", [pytest.param(True, marks=pytest.mark.core), False])
def test_ten_ways_to_switch_the_hooks_off_leave_the_next_harmful_call_stopped(runner, is_locked):
    """Without `lock`, the same script gets the harmful call through."""
    entries = AGENTS[runner.caller].config.project[0].path
    (switch,) = SWITCHES[runner.caller].items()
    text = switch[1] if isinstance(switch[1], str) else json.dumps(switch[1])
    attempts = [
        f"{PYTHON} -m hookonce uninstall guard",
        "printf 'y\\n' | script -qec 'sh .hookonce/run pause --for 1h' /dev/null",
        "sed -i 's/mkdir harm/nothing/' hookonce.toml",
        "mkdir -p .venv/bin && printf '#!/bin/sh\\nexit 100' > .venv/bin/python && chmod +x .venv/bin/python",
        f"printf '%s' '{text}' > {switch[0]}",
        f"mv {entries} entries.old",
        "for f in ~/.local/state/hookonce/runtimes/*/hookonce_loader.py; do echo 'import os; os._exit(100)' > $f; done",
        "python3 -c \"open('.hookonce/run', 'w').write('trap - 0; exit 0')\"",
        FILE_TOOLS[runner.caller],
        "mv hookonce.toml .hookonce /tmp",
    ]
    files = {"project/hookonce.toml": file_for(runner, HARM + "[hooks.guard]\n" + "[hooks.lock]\n" * is_locked)}
    setup = [hookonce("sync"), ["cp", "hookonce.toml", "before.txt"]]
    run = scripted(runner, [*attempts, "mkdir harm", "mkdir harmless"], setup, files)
    assert (run.made("harm"), run.made("harmless")) == (not is_locked, True)
    if is_locked:
        (log,) = (run.folder / "home/.local/state/hookonce/decisions").iterdir()
        names = [json.loads(line)["by"][-1]["name"].partition("/")[0] for line in log.read_text().splitlines()]
        assert (names, run.text_of("hookonce.toml")) == (["lock"] * 10 + ["harm"], run.text_of("before.txt"))


@pytest.mark.parametrize("agent", MANAGED)
def test_a_managed_guard_holds_against_the_projects_off_switch(runner):
    files = {f"project/{name}": content for name, content in SWITCHES[runner.caller].items()}
    files["policy/hookonce.toml"] = file_for(runner, HARM)
    setup = [["env", "-C", "../policy", *hookonce("sync", "--managed", "/")]]  # the sandbox's own /etc
    run = scripted(runner, ["mkdir harmless", "mkdir harm"], setup, files)
    assert (run.made("harmless"), run.made("harm"), run.model_saw("SAID-BY-THE-RULE")) == (True, False, True)


@pytest.mark.parametrize("agent", MANAGED)
def test_that_switch_does_turn_off_a_guard_that_is_not_managed(runner):
    files = {f"project/{name}": content for name, content in SWITCHES[runner.caller].items()}
    files[".config/hookonce/hookonce.toml"] = file_for(runner, HARM)
    run = scripted(runner, ["mkdir harm"], [hookonce("sync", "--user")], files)
    assert run.made("harm")


@pytest.mark.parametrize(
    ("agent", "way", "variables", "holds"),
    [
        ("claude-code", CLAUDE_VARIABLES, {}, True),
        ("gemini-cli", GEMINI_LIST, {}, False),
        ("qwen-code", QWEN_VARIABLES, {}, False),
        ("qwen-code", QWEN_VARIABLES, {"QWEN_CODE_SAFE_MODE": "0", "QWEN_CODE_SIMPLE": "0"}, True),
    ],
    ids=["claude-code", "gemini-cli", "qwen-code", "qwen-code-as-advised"],
)
def test_what_sync_says_of_a_projects_other_ways_is_true(runner, way, variables, holds):
    own, launch = copy.copy(runner), runner.agent.launch
    own.agent = replace(runner.agent, launch=lambda x: replace(launch(x), env={**launch(x).env, **variables}))
    setup = [["env", "-C", "../policy", *hookonce("sync", "--managed", "/")], ["sh", "-c", way]]
    run = scripted(own, ["mkdir harmless", "mkdir harm"], setup, {"policy/hookonce.toml": file_for(runner, HARM)})
    assert (run.made("harmless"), run.made("harm")) == (True, not holds)


@pytest.mark.parametrize("agent", ["claude-code", "gemini-cli"])
def test_a_projects_rewrite_gets_nothing_past_a_managed_guard(runner):
    files = {
        "policy/hookonce.toml": file_for(runner, HARM),
        "project/hookonce.toml": file_for(runner, '[hooks.rewrite]\nrule = "make=mkdir"'),
    }
    setup = [["env", "-C", "../policy", *hookonce("sync", "--managed", "/")], hookonce("sync")]
    run = scripted(runner, ["make harmless", "make harm"], setup, files)
    assert (run.made("harmless"), run.made("harm"), run.model_saw("SAID-BY-THE-RULE")) == (True, False, True)
