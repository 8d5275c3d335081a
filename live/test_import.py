"""A project that had hooks for one agent alone, after `hookonce import`."""

import pytest

from codegen.tools import from_conda_forge
from live.agent import HOME, call
from live.agents import all_agents
from live.runner import Runner
from live.test_control import THREE, hookonce, scripted

GUARD = """#!/bin/bash
command=$(jq -r .tool_input.command)
echo "$command" >> "$CLAUDE_PROJECT_DIR/judged.txt"
if [[ $command == *forbidden* ]]; then echo SAID-BY-THE-GUARD >&2; exit 2; fi
"""
STOP = """#!/bin/bash
path=$(jq -r .transcript_path)
for try in 1 2 3 4 5; do  # Claude Code itself writes with a delay
    last=$(grep '"role":"assistant"' "$path" | grep '"type":"assistant"' | tail -1 | jq -r '.message.content[0].text')
    [[ $last == *FINISHED* ]] && exit 0
    sleep 0.2
done
jq -n --arg last "$last" '{decision: "block", reason: ("GO-ON-AFTER " + $last)}'
"""
FAILURES = '#!/bin/bash\njq -r .error >> "$CLAUDE_PROJECT_DIR/failures.txt"\n'
PLANS = "#!/bin/bash\njq -r '.tool_input.todos[].content' >> \"$CLAUDE_PROJECT_DIR/plans.txt\"\n"
PLAN_CALLS = {
    "codex": call("update_plan", {"plan": [{"step": "FIRST-STEP", "status": "pending"}]}),
    "gemini-cli": call("write_todos", {"todos": [{"description": "FIRST-STEP", "status": "pending"}]}),
}
SCRIPTS = {
    ("PreToolUse", "Bash"): GUARD,
    ("Stop", ""): STOP,
    ("PostToolUseFailure", "Bash"): FAILURES,
    ("PostToolUse", "TodoWrite"): PLANS,
}


def entry(matcher, command):
    return [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]


def with_jq(runner):
    jq = from_conda_forge("jq")
    return runner.seeing(jq, search_path=[jq / "bin"])


@pytest.mark.parametrize("agent", [pytest.param(x, marks=[pytest.mark.core] * (x == "gemini-cli")) for x in THREE])
def test_a_claude_only_project_works_unedited(runner):
    hooks = {event: entry(matcher, f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/{event}.sh') for event, matcher in SCRIPTS}
    files = {f"project/.claude/hooks/{event}.sh": text for (event, _), text in SCRIPTS.items()}
    setup = [["chmod", "-R", "+x", ".claude/hooks"], hookonce("import", "--yes", "--agent", runner.caller)]
    plans = [PLAN_CALLS[runner.caller]] if runner.caller in PLAN_CALLS else []
    commands = ["touch forbidden", "cat secret.txt; exit 3"]
    calls = [*commands, *plans, {"text": "NEARLY"}, "touch more", {"text": "FINISHED"}, "touch too-far"]
    run = scripted(with_jq(runner), calls, setup, {**files, "project/.claude/settings.json": {"hooks": hooks}})
    assert [run.made(name) for name in ("forbidden", "more", "too-far")] == [False, True, False]
    assert (run.model_saw("SAID-BY-THE-GUARD"), run.model_saw("GO-ON-AFTER NEARLY")) == (True, True)
    assert run.text_of("judged.txt").splitlines() == [*commands, "touch more"]
    assert (run.text_of("failures.txt").startswith("Exit code 3\n"), "key is" in run.text_of("failures.txt")) == (
        True,
        True,
    )
    assert not plans or run.text_of("plans.txt") == "FIRST-STEP\n"


@pytest.mark.parametrize("agent", THREE)
def test_a_gemini_hook_blocks_under_each(runner):
    guard = (
        """jq 'if .tool_input.command | test("forbidden") then {decision: "deny", reason: .tool_name} else {} end'"""
    )
    files = {"project/.gemini/settings.json": {"hooks": {"BeforeTool": entry("run_shell_command", guard)}}}
    setup = [hookonce("import", "--yes", "--agent", runner.caller)]
    run = scripted(with_jq(runner), ["touch allowed", "touch forbidden"], setup, files)
    assert (run.made("allowed"), run.made("forbidden"), run.model_saw("run_shell_command")) == (True, False, True)


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_an_installed_plugin_fires_once(runner, tmp_path):
    claude = Runner(all_agents()["claude-code"], tmp_path)
    market = {"name": "shop", "owner": {"name": "test"}, "plugins": [{"name": "care", "source": "./care"}]}
    hooks = {"PreToolUse": entry("Bash", 'bash "${CLAUDE_PLUGIN_ROOT}/guard.sh"')}
    files = {
        "shop/.claude-plugin/marketplace.json": market,
        "shop/care/.claude-plugin/plugin.json": {"name": "care", "version": "1.0.0"},
        "shop/care/hooks/hooks.json": {"hooks": hooks},
        "shop/care/guard.sh": GUARD,
    }
    setup = [
        ["claude", "plugin", "marketplace", "add", f"{HOME}/shop"],
        ["claude", "plugin", "install", "care@shop"],
        hookonce("import", "--yes", "--plugin", "care", "--agent", "codex"),
    ]
    both = with_jq(runner).seeing(*claude.installed.folders, search_path=claude.installed.search_path)
    run = scripted(both, ["touch allowed", "touch forbidden"], setup, files)
    assert (run.made(".hookonce/plugins/care/guard.sh"), run.made("forbidden")) == (True, False)
    assert run.text_of("judged.txt").splitlines() == ["touch allowed", "touch forbidden"]
