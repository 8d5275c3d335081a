"""`hookonce install`, then a real run. The agent's recipe grants the trust; the installer never does."""

import shlex

import pytest

import hookonce
from codegen.tools import program
from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from live.agent import hookonce_install
from live.agents import all_agents
from live.runner import PROBE, step
from live.scenarios import SECRET

SAID = "SAID-BY-THE-HOOK"
REFUSAL = step(hookonce.block(SAID), event="tool:before")
INSTALLED = {agent.dialect: agent for agent in AGENTS.values() if agent.dialect in all_agents()}
every_agent = pytest.mark.parametrize("agent", INSTALLED)
ODD = """it's a "$HOME" `dir` //"""
CLAUDE_ONLY_HOOK = f"""#!/bin/bash
command=$(jq -r 'select(.hook_event_name == "PreToolUse" and .tool_name == "Bash") | .tool_input.command')
if [[ $command == *"touch marker"* ]]; then
  jq -n '{{hookSpecificOutput: {{hookEventName: "PreToolUse", permissionDecision: "deny",
    permissionDecisionReason: "{SAID}"}}}}'
fi
"""


def install(runner, *arguments, command=PROBE):
    """In the project, where the agent has hooks there."""
    is_user = "project" not in support_of(AGENTS[runner.caller])["scopes"]
    return hookonce_install(runner.caller, *["--user"] * is_user, *arguments, "--", *shlex.split(command))


def run_after(runner, setup, *steps, **more):
    return runner.run(*steps, hooks=[], setup=[["git", "init", "--quiet"], *setup], **more)


def is_refused(run, runner, reason=SAID):
    return runner.control().made("marker") and not run.made("marker") and run.model_saw(reason)


@pytest.mark.core
@every_agent
def test_an_installed_hook_blocks_the_command(runner):
    run = run_after(runner, [install(runner, "--tool", "bash", "--on-error", "block", "--timeout", "45")], REFUSAL)
    assert is_refused(run, runner)
    (gate,) = [note for note in run.notes if note["event"]["event"] == "tool:before"]
    assert gate["event"]["caller"] == gate["env"]["HOOKONCE_CALLER"] == runner.caller


@pytest.mark.core
@every_agent
def test_a_hook_written_for_claude_code_alone_blocks(runner):
    jq = program("jq").resolve()
    script = CLAUDE_ONLY_HOOK.replace("\n", f"\nPATH={jq.parent}:$PATH\n", 1)
    adapted = install(runner, "--on", "tool:before", command="hookonce run --as claude-code -- ./hook.sh")
    setup = [["chmod", "+x", "hook.sh"], adapted]
    assert is_refused(run_after(runner, setup, files={"project/hook.sh": script}, folders=[jq.parents[1]]), runner)


@every_agent
def test_one_installed_hook_has_every_effect_that_the_agent_allows(runner):
    events = support_of(AGENTS[runner.caller])["events"]
    can = {(event, action) for event in events.keys() - runner.agent.missing for action in events[event]["answers"]}
    replaces = ("tool:after", "replace_output") in can
    steps = [
        step(hookonce.context("CONTEXT-OF-THE-PROMPT"), event="prompt:submit"),
        step(
            hookonce.replace_output("REPLACED") if replaces else hookonce.context("CONTEXT-OF-THE-CALL"),
            event="tool:after",
        ),
        step(hookonce.keep_working("GO-ON"), event="turn:stop"),
    ]
    if ("tool:before", "modify") in can:
        steps.append(step(hookonce.modify({"command": "touch changed && cat secret.txt"}), event="tool:before"))
    run = run_after(runner, [install(runner)], *steps)
    assert (run.made("changed"), run.made("marker")) == (len(steps) == 4, len(steps) == 3)
    assert run.model_saw("CONTEXT-OF-THE-PROMPT") == (("prompt:submit", "context") in can)
    offered = {action for event in run.events() for action in event["can"]}
    assert run.model_saw(SECRET) != ("replace_output" in offered)
    assert run.model_saw("GO-ON") == ("keep_working" in offered)
    if ("tool:after", "context") in can and ("prompt:submit", "context") not in can:
        after = step(hookonce.context("CONTEXT-OF-THE-CALL"), event="tool:after")
        assert (run_after(runner, [install(runner)], after) if replaces else run).model_saw("CONTEXT-OF-THE-CALL")
