import json
import re
import subprocess
import sys

import pytest

from codegen import ROOT
from conformance.corpus import payload
from conformance.demo import SHELL_CALLS
from tests.agent_rules import refuses


def running(name, command):
    return payload(name).stdin.replace(json.dumps(SHELL_CALLS[name]).encode(), json.dumps(command).encode())


def test_the_readme_shows_the_block_example():
    shown = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    assert shown == (ROOT / "examples" / "block.py").read_text("utf-8")


@pytest.mark.parametrize("name", SHELL_CALLS)
@pytest.mark.parametrize("command", ["git push --force", "git push"])
def test_block(hook, name, command):
    done = hook.example("block.py").run(running(name, command))
    assert refuses(payload(name).agent, done.stdout, done.stderr, done.returncode) == ("--force" in command)


def test_modify(hook):
    hook.example("modify.py")
    done = hook.run(running("cline/PreToolUse-run_commands", "npm test"))
    assert json.loads(done.stdout) == {"overrideInput": {"commands": ["pnpm test"]}}
    assert "pnpm test" in hook.run(running("windsurf/pre_run_command", "npm test")).stderr
    assert hook.run(running("windsurf/pre_run_command", "pnpm test")).returncode == 0


def test_context(hook):
    assert "Today is 2" in json.loads(hook.example("context.py").run(payload("hermes/pre_llm_call")).stdout)["context"]


def test_log(hook):
    hook.example("log.py").run(payload("codex/PreToolUse-Bash", {"cwd": str(hook.folder)}))
    line = json.loads((hook.folder / "agent-events.jsonl").read_text())
    assert (line["caller"], line["commands"]) == ("codex", ["touch marker"])


def test_the_demo_needs_nothing_installed(tmp_path):
    shown = subprocess.check_output([sys.executable, "-S", ROOT / "dev.py", "demo"], cwd=tmp_path, text=True)
    answers = shown.split("\n\n")[1:]
    assert [answer.split(":")[0] for answer in answers] == [payload(name).agent for name in SHELL_CALLS]
    assert all("--force-with-lease" in answer for answer in answers)
