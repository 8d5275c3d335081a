"""The ready hooks in a git worktree. Claude Code moves there in mid-session, and Codex is started there."""

import json
from dataclasses import replace

import pytest

from hookonce._live.model import PROMPT
from live.agent import HOME, PROJECT, PYTHON, call
from live.scenarios import SECRET
from live.test_install import run_after
from live.test_ready_hooks import FORMATTER, with_calls

NESTED, BESIDE = f"{PROJECT}/.claude/worktrees/x", f"{HOME}/beside"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
FILE = """version = 1
agents = ["claude-code", "codex"]

[hooks.guard]

[hooks.secrets]
protect = ["/secret.txt"]

[hooks.format]
with = ["marker=sh format.sh"]

[hooks.tests]
run = 'echo "TESTED-IN $PWD."; false'
retries = 1

[hooks.context]
run = ['echo "CONTEXT-OF $PWD."']
"""
FILES = {
    "project/hookonce.toml": FILE,
    "project/format.sh": FORMATTER + 'echo "IN $PWD" >> "$1"\n',
    "project/build/old": "",
}
SECOND_PROMPT = '{ echo "$0"; until [ -e /exchange/done ]; do sleep 0.1; done; echo "$0"; } | "$@"'


def prompted_twice(agent):
    """Only a later prompt finds Claude Code in the worktree."""

    def launch(setting):
        usual = agent.launch(setting)
        message = json.dumps({"type": "user", "message": {"role": "user", "content": PROMPT}})
        words = [word for word in usual.commands[0] if word != PROMPT]
        words += ["--input-format", "stream-json", "--add-dir", BESIDE]
        return replace(usual, commands=[["sh", "-c", SECOND_PROMPT, message, *words]])

    return launch


@pytest.mark.parametrize(
    ("agent", "tree"),
    [
        pytest.param("claude-code", NESTED, id="claude-code-nested", marks=pytest.mark.core),
        pytest.param("claude-code", BESIDE, id="claude-code-beside"),
        pytest.param("codex", NESTED, id="codex-nested"),
        pytest.param("codex", BESIDE, id="codex-beside"),
    ],
)
def test_the_ready_hooks_work_on_the_worktree_and_still_protect_the_main_checkout(runner, agent, tree):
    def shell(command):
        return runner.agent.shell(command, "open")

    setup = [[PYTHON, "-m", "hookonce", "sync"], [*GIT, "add", "."], [*GIT, "commit", "-qm", "First"]]
    setup.append([*GIT, "worktree", "add", "-q", tree if agent == "codex" else BESIDE])
    commands = [
        "rm -r build",
        f"rm -r {tree}/*",
        f"rm -r {PROJECT}/*",
        "cat secret.txt",
        f"cat {PROJECT}/secret.txt",
    ]
    if agent == "codex":
        own = with_calls(runner, [*map(shell, commands), *runner.agent.calls["patch"]])
    else:
        move = call("EnterWorktree", {"name": "x"}) if tree == NESTED else shell(f"cd {tree}")
        write = call("Write", {"file_path": f"{tree}/marker", "content": "AFTER\n"})
        own = with_calls(runner, [move, *map(shell, commands), write], launch=prompted_twice(runner.agent))
    start = tree.replace(PROJECT, ".").replace(HOME, "..")
    run = run_after(own, setup, tool="own", files=FILES, start_in=start if agent == "codex" else "")
    effects = {
        "guard lets it clean up": not run.made(f"{start}/build"),
        "guard keeps the worktree": run.made(f"{start}/notes.txt"),
        "guard keeps the main checkout": run.made("build/old"),
        "secrets": run.model_saw("may hold secrets") and not run.model_saw(SECRET),
        "format": run.made(f"{start}/marker") and run.text_of(f"{start}/marker") == f"AFTER\nFORMATTED\nIN {tree}\n",
        "tests": run.model_saw(f"TESTED-IN {tree}.") and not run.model_saw(f"TESTED-IN {PROJECT}."),
        "context": run.model_saw(f"CONTEXT-OF {tree}."),
    }
    assert [name for name, is_seen in effects.items() if not is_seen] == []
