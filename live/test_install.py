"""`hookonce install`, then a real run. The agent's recipe grants the trust; the installer never does."""

import json
import shlex
from dataclasses import replace

import pytest

import hookonce
from codegen.tools import program
from hookonce._generated.catalog import AGENTS
from hookonce._install.support import support_of
from live.agent import PROJECT, PYTHON, hookonce_install
from live.agents import all_agents
from live.runner import PROBE, Runner, step
from live.scenarios import SECRET

SAID = "SAID-BY-THE-HOOK"
REFUSAL = step(hookonce.block(SAID), event="tool:before")
INSTALLED = {agent.dialect: agent for agent in AGENTS.values() if agent.dialect in all_agents()}
every_agent = pytest.mark.parametrize("agent", INSTALLED)
WITH_ENTRIES = [dialect for dialect, agent in INSTALLED.items() if not agent.bridge]
# The variable is an unset one, because Aider itself crashes in a folder that names a set one.
ODD = """it's a "$dollar" `dir`"""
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


@every_agent
def test_it_blocks_in_a_moved_project_with_an_odd_path_and_from_a_subfolder(runner):
    start = ODD if AGENTS[runner.caller].config.needs_root_start else f"{ODD}/sub"
    hook = f"{ODD}.sh"
    files = {
        f"project/first/{hook}": f'[ "$1" = {shlex.quote(ODD + "//")} ] && exec {PROBE}',
        "project/first/sub/a": "",
    }
    in_first = [["git", "init", "--quiet"], install(runner, command=shlex.join([hook, ODD + "//"]))]
    move = ["cp", "-r"] if "--user" in in_first[1] else ["mv"]
    setup = [*(["env", "-C", "first", *command] for command in in_first), [*move, "first", ODD]]
    run = runner.run(REFUSAL, hooks=[], setup=setup, files=files, start_in=start)
    assert run.model_saw(SAID)
    assert not run.made(f"{start}/marker")


@pytest.mark.parametrize("agent", ["claude-code"])
def test_it_blocks_after_the_agent_has_changed_its_folder(runner, tmp_path):
    calls = [runner.agent.shell(command, "open") for command in ("cd sub", "touch marker")]
    walker = Runner(replace(runner.agent, calls={"two": calls}), tmp_path)
    files = {"project/hook.sh": f"exec {PROBE}", "project/sub/a": ""}
    in_sub = step(hookonce.block(SAID), event="tool:before", cwd=f"{PROJECT}/sub")
    run = run_after(walker, [install(runner, command="hook.sh")], in_sub, tool="two", files=files)
    assert run.model_saw(SAID)
    assert not run.made("sub/marker")


@every_agent
@pytest.mark.parametrize("on_error", ["approve", "block"])
def test_a_missing_script_means_what_on_error_says(runner, on_error):
    run = run_after(runner, [install(runner, "--on-error", on_error, command=f"{PYTHON} gone.py")])
    assert run.made("marker") == (on_error == "approve")
    assert len(run.sent()) == len(runner.control().sent())


@pytest.mark.parametrize("agent", WITH_ENTRIES)
def test_a_guard_that_is_too_slow_blocks(runner):
    options = ["--on", "tool:before", "--on-error", "block", "--timeout", "10"]
    slow = install(runner, *options, command="sh -c 'sleep 40; true'")
    run = run_after(runner, [slow])
    assert (run.made("marker"), len(run.sent())) == (False, len(runner.control().sent()))


@pytest.mark.core
@every_agent
def test_a_block_holds_though_the_hook_leaves_a_process_running(runner):
    guard = install(runner, "--on", "tool:before", "--timeout", "15", command="hook.sh")
    files = {"project/hook.sh": f"sleep 40 &\nexec {PROBE}"}
    assert is_refused(run_after(runner, [guard], REFUSAL, files=files), runner)


@pytest.mark.parametrize("agent", [dialect for dialect in WITH_ENTRIES if INSTALLED[dialect].config.also_reads])
@pytest.mark.parametrize("has_its_own", [False, True])
def test_it_fires_once_beside_claude_code(runner, has_its_own):
    for_claude = hookonce_install("claude-code", "--on-error", "block", "--", *shlex.split(PROBE))
    run = run_after(
        runner, [for_claude, *[install(runner)] * has_its_own], step(hookonce.context(SAID), event="tool:after")
    )
    assert run.made("marker")
    assert run.model_saw(SAID)
    assert [len(run.events(event)) for event in ("tool:before", "tool:after", "turn:stop")] == [1, 1, 1]


@pytest.mark.parametrize("agent", [each for each in WITH_ENTRIES if INSTALLED[each].config.entry.takes != ["symlink"]])
def test_a_config_with_all_that_the_agent_takes_still_loads(runner):
    config = AGENTS[runner.caller].config
    forms = {
        "byte-order mark": ("\ufeff", ""),
        "comments": ("// mine\r\n", " /* mine */"),
        "trailing commas": ("", ","),
    }
    before, after = ("".join(forms[name][side] for name in forms if name in config.entry.takes) for side in (0, 1))
    body = '"hooks": {}' if config.project[0].key else '"Stop": []'
    files = {f"project/{config.project[0].path}": f"{before}{{\r\n\t{body}{after}\r\n}}"}
    assert is_refused(run_after(runner, [install(runner)], REFUSAL, files=files), runner)


@pytest.mark.parametrize("agent", ["codex"])
def test_doctor_sees_codexs_trust_as_codex_does(runner, tmp_path):
    def launch(setting):
        usual = runner.agent.launch(setting)
        return replace(usual, commands=[[word for word in usual.commands[0] if "bypass-hook-trust" not in word]])

    def doctor(name):
        return ["sh", "-c", f"{PYTHON} -m hookonce doctor --no-probe --json > {name}"]

    trust = ["sh", "-c", f"""printf '\\n[projects."{PROJECT}"]\\ntrust_level = "trusted"\\n' >> ~/.codex/config.toml"""]
    approve = [PYTHON, "/opt/suite/live/inside/approve_in_codex.py"]
    first, changed = install(runner, "--tool", "bash"), install(runner, "--tool", "bash", "--timeout", "9")
    edit, undo = (["sed", "-i", f"s/{old}/{new}/", ".codex/hooks.json"] for old, new in ((3600, 3599), (3599, 3600)))
    setup = [first, trust, doctor("new"), approve, changed, doctor("approved"), edit, doctor("changed"), undo]
    run = run_after(Runner(replace(runner.agent, launch=launch), tmp_path), setup, REFUSAL)
    reports = [json.loads(run.text_of(name)) for name in ("new", "approved", "changed")]
    assert [[each["kind"] for each in report["hooks"][0]["findings"]] for report in reports] == [
        ["untrusted"],
        [],
        ["broken", "untrusted"],
    ]
    assert reports[0]["agents"][0]["version"] == runner.installed.version
    assert is_refused(run, runner)


@pytest.mark.parametrize("agent", ["openhands"])
@pytest.mark.parametrize("place", [".openhands/hooks.json", "project/.openhands/hooks.json"])
def test_no_installation_switches_off_the_persons_own_hooks(runner, place):
    """Their file has no `hooks` key, and the event in its other spelling."""
    files = {place: {"pre_tool_use": [{"hooks": [{"type": "command", "command": "touch own-hook-ran"}]}]}}
    files["project/hookonce.toml"] = 'version = 1\nagents = ["openhands"]\n[hooks.audit]\n'
    setup = [install(runner, "--on", "tool:before"), [PYTHON, "-m", "hookonce", "sync"]]
    run = run_after(runner, setup, REFUSAL, files=files)
    assert (run.made("own-hook-ran"), is_refused(run, runner), len(run.events("tool:before"))) == (True, True, 1)
