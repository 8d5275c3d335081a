"""Reading an output as each agent does. The expected values are from the agents' behaviour, not from our data."""

import json

import pytest

import hookonce
from conformance.corpus import cases, payload, payload_of
from hookonce._dispatch.verdict import judge
from tests import agent_rules

NESTED = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No."}
DENY = json.dumps({"hookSpecificOutput": NESTED})
GATES = {
    "claude-code": "claude-code/PreToolUse-Bash",
    "codex": "codex/PreToolUse-Bash",
    "gemini-cli": "gemini-cli/BeforeTool-run_shell_command",
    "copilot": "copilot/preToolUse-bash",
    "cursor": "cursor/preToolUse-Shell",
    "windsurf": "windsurf/pre_run_command",
    "hermes": "hermes/pre_tool_call-terminal",
    "cline": "cline/PreToolUse-run_commands",
}


def event_of(sent):
    return hookonce.parse(sent.data, env=sent.env)


def verdict(name, stdout="", stderr="", code=0):
    return judge(event_of(payload(name)).to_dict(), stdout, stderr, code)


@pytest.mark.parametrize(
    ("output", "blocking"),
    [
        (("", "", 0), ""),
        (("", "Traceback", 1), "copilot"),
        (("", "No.", 2), "claude-code codex gemini-cli copilot cursor windsurf"),
        (("", "", 2), "claude-code copilot cursor windsurf"),
        (("{}", "No.", 2), "claude-code codex copilot cursor windsurf"),
        (("", "sh: hook: not found", 127), "gemini-cli copilot"),
        ((DENY, "", 0), "claude-code codex cursor"),
        ((DENY, "", 1), "claude-code copilot"),
        ((DENY.replace("No.", ""), "", 0), "claude-code cursor"),
        ((json.dumps({"hookSpecificOutput": NESTED, "extra": 1}), "", 0), "claude-code cursor"),
        (('{"decision":"block","reason":"No."}', "", 0), "claude-code codex gemini-cli hermes"),
        (('{"decision":"deny","reason":"No."}', "", 0), "gemini-cli"),
        (("", '{"decision":"deny","reason":"No."}', 0), "gemini-cli"),
        (('checking\n{"decision":"deny","permission":"deny","cancel":true}', "", 0), "cursor"),
        (('checking\n{"permission":"allow"}', "", 0), ""),
        (("checking", "", 0), "cursor"),
        (('{"cancel":"true"}', "", 0), ""),
        (('{"cancel":true}', "", 1), "cline copilot"),
    ],
)
def test_what_blocks_a_command(output, blocking):
    assert {agent for agent, name in GATES.items() if verdict(name, *output).action == "block"} == set(blocking.split())


@pytest.mark.parametrize(
    ("name", "output", "action"),
    [
        ("claude-code/Stop", ("", "Go on.", 2), "keep_working"),
        ("droid/PreToolUse-Execute", ("", "No.", 2), "block"),
        ("droid/PreToolUse-Execute", (DENY.replace("deny", "allow"), "", 2), "block"),
        ("cursor/stop", ("", "Go on.", 2), "approve"),
        ("codex/PostToolUse-Bash", ("", "Masked.", 2), "replace_output"),
        ("claude-code/UserPromptSubmit", ("A remark.", "", 0), "context"),
        ("gemini-cli/BeforeAgent", ("A remark.", "", 0), "approve"),
        ("claude-code/PermissionRequest-Bash", ("", "No.", 2), "approve"),
        ("claude-code/PreToolUse-Bash", ('{"continue":false}', "", 0), "approve"),
        ("claude-code/PreToolUse-Bash", ('{"decision":"approve"}', "", 0), "skip_prompt"),
        ("codex/PreToolUse-Bash", (DENY.replace("deny", "ask"), "", 0), "approve"),
        ("pi/tool_call-bash-shell.bridge", ('text\n{"hookonce":1,"action":"block","message":"No."}', "", 1), "block"),
        ("pi/tool_call-bash-shell.bridge", ('{"hookonce":1,"action":"modify","input":{}}', "", 1), "approve"),
        ("pi/tool_call-bash-shell.bridge", ("", "No.", 2), "block"),
        ("copilot/vscode-PreToolUse-run_in_terminal", ("", "", 1), "unknown"),
    ],
)
def test_other_outputs(name, output, action):
    assert verdict(name, *output).action == action


def test_an_ignored_answer_and_a_hidden_grant_are_pointed_out():
    assert "no effect" in verdict(GATES["gemini-cli"], DENY).remark
    assert verdict(GATES["gemini-cli"], '{"decision":"allow","systemMessage":"Hello."}').remark is None
    granting = {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": "ls"}}
    assert "skips the permission" in verdict(GATES["claude-code"], json.dumps({"hookSpecificOutput": granting})).remark
    assert verdict(GATES["codex"], json.dumps({"hookSpecificOutput": granting})).remark is None


def test_every_response_of_the_corpus_reads_as_what_was_applied():
    wrong, count = [], 0
    for case in cases("answers"):
        event = event_of(payload_of(case))
        if "response" not in case or case["answer"]["action"] == "native" or event.caller == "unknown":
            continue
        response = hookonce.render(event, case["answer"])
        read = judge(event.to_dict(), response.stdout, response.stderr, response.exit_code)
        has_only_context = (response.applied, read.action) == ("approve", "context") and "context" in case["answer"]
        count += 1
        if (response.applied not in (read.action, *read.same) and not has_only_context) or read.remark:
            wrong.append((case["payload"], case["answer"], read))
    assert wrong == []
    assert count > 100


@pytest.mark.parametrize("agent", sorted(GATES.keys() & set(agent_rules.AGENTS)))
def test_it_agrees_with_the_rules_that_the_answers_are_tested_by(agent):
    for answer in (hookonce.block("No."), hookonce.approve(notice="Hello."), hookonce.context("A remark.")):
        sent = hookonce.render(event_of(payload(GATES[agent])), answer)
        output = (sent.stdout, sent.stderr, sent.exit_code)
        assert (verdict(GATES[agent], *output).action == "block") == agent_rules.refuses(agent, *output)
