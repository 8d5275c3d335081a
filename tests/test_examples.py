import json
import os
import re
import subprocess
import sys

from codegen import ROOT
from conformance.corpus import payload
from dev import DEMO
from hookonce._toml import loads


def test_the_readme_shows_the_block_example():
    shown = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    assert shown == (ROOT / "examples" / "block.py").read_text("utf-8")


def test_the_demo_blocks_under_every_agent_of_its_file(own_home):
    command = [sys.executable, "-m", "hookonce", "check", "--expect", "block", *DEMO]
    lines = subprocess.check_output(command, cwd=ROOT, encoding="utf-8", env={**os.environ, "PYTHONUTF8": "1"}).split(
        "\n"
    )
    assert sum(" block " in line for line in lines) == len(
        loads((ROOT / "examples/hookonce.toml").read_text())["agents"]
    )
    assert "--force-with-lease" in "".join(lines)
    assert max(map(len, lines)) <= 100


def test_the_readme_shows_the_demos_file():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert f"```toml\n{(ROOT / 'examples/hookonce.toml').read_text('utf-8')}```" in readme


def test_the_demos_function_guards_the_licence(check_hook, own_home):
    hooks = check_hook(ROOT / "examples/hookonce.toml", agents="codex")
    assert hooks.edit("LICENSE").expect("block")[0].decided_by == ("licence",)
    hooks.edit("README.md").expect("approve")


def test_block_lets_other_commands_run(check_hook):
    check_hook(ROOT / "examples/block.py", agents=["gemini-cli", "windsurf"]).shell("git push").expect("approve")


def test_modify(check_hook):
    hook = check_hook(ROOT / "examples/modify.py", agents=["cline", "windsurf"])
    results = hook.shell("npm test").expect("modify", "block", saying="pnpm test")
    assert results.under("cline").input == {"command": "pnpm test"}
    hook.shell("pnpm test").expect("approve")


def test_context(hook):
    assert "Today is 2" in json.loads(hook.example("context.py").run(payload("hermes/pre_llm_call")).stdout)["context"]


def test_log(hook):
    hook.example("log.py").run(payload("codex/PreToolUse-Bash", {"cwd": str(hook.folder)}))
    line = json.loads((hook.folder / "agent-events.jsonl").read_text())
    assert (line["caller"], line["commands"]) == ("codex", ["touch marker"])
