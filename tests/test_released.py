"""What the first release stored keeps running, and `sync` moves it into the file."""

import json
import shutil
import subprocess
import sys

import pytest

from hookonce._bridges.starter import Call, run_hooks
from hookonce._generated.catalog import AGENTS
from hookonce._launch.hooks import hooks_of_launch
from tests.machine import start_cli
from tests.released_project import STORED, unpack_released
from tests.systems import BASE_PYTHON, KILLED, NODE, either, needs_node, needs_sh

NAMES = ["guard-787198", "guard.py-69d6e6", "count.sh-1cdee3"]
# Each command, and the hook that refuses it.
CALLS = {"ls": None, "git push origin :release": "release", "echo git push --force": "--force-with-lease"}
PI = """
const handlers = {};
(await import(process.argv[1])).default({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s", getSessionFile: () => "f" } };
const event = { type: "tool_call", toolName: "bash", toolCallId: "1", input: { command: process.argv[2] } };
console.log((await handlers.tool_call(event, ctx))?.reason ?? "");
"""
HERMES = """
import hookonce_plugin as p, sys
answer = p.Plugin().pre_tool_call(tool_name="terminal", args={"command": sys.argv[1]}, session_id="s")
print(answer["message"] if answer else "")
"""


@pytest.fixture
def released(machine):
    unpack_released(machine)
    suffix = either("", ".exe")  # sh finds no batch file
    machine.program(f"python3{suffix}", "import subprocess\nsys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))")
    machine.program(f"hookonce{suffix}", "from hookonce.__main__ import main\nmain()")
    machine.write(".pi/package.json", {"type": "module"})
    return machine


def reasons(machine, agent, command):
    """Why the agent would refuse the command, from each of its entries."""
    if agent == "pi":
        plugin = machine.path(".pi/extensions/hookonce/index.js")
        return subprocess.check_output([NODE, "--input-type=module", "-e", PI, plugin, command], text=True).strip()
    if agent == "continue":
        call = Call(
            agent, "before_tool", {"tool": "Bash", "input": {"command": command}}, {"cwd": str(machine.project)}, True
        )
        return run_hooks(hooks_of_launch(AGENTS[agent])[1], call).message
    results = [machine.send(agent, command=command, entry=entry) for entry in machine.entries(agent, "PreToolUse")]
    assert [result.error for result in results] == [None] * len(results)
    return "".join(result.message for result in results if result.action == "block")


def assert_each_hook_works_once(machine, agent):
    for command, reason in CALLS.items():
        said = reasons(machine, agent, command)
        assert reason in said if reason else said == ""
        assert machine.path("fired").read_text() == "fired\n"
        machine.path("fired").unlink()


def listed(machine):
    keys = ["name", "scope", "agent", "events", "nativeEvents", "nativeTools", "timeout", "onError"]
    return sorted(json.dumps([hook[key] for key in keys]) for hook in machine.report("list")["hooks"])


@needs_sh
@pytest.mark.parametrize("agent", ["claude-code", "codex", "continue", pytest.param("pi", marks=needs_node)])
@pytest.mark.slow
def test_each_hook_works_once_before_the_move_and_after_it(released, agent):
    assert_each_hook_works_once(released, agent)
    assert "Moved into hookonce.toml: " in released.hookonce("sync").output
    assert_each_hook_works_once(released, agent)
    assert ("No sudo." in reasons(released, agent, "sudo ls")) == (agent == "codex")


def test_so_does_the_users_plugin_for_hermes(released):
    def reason(command):
        shutil.copytree(
            released.path("~/.hermes/plugins/hookonce"), released.path("~/hookonce_plugin"), dirs_exist_ok=True
        )
        return subprocess.check_output([sys.executable, "-B", "-c", HERMES, command], cwd=released.home, text=True)

    before = [reason("ls"), reason("git push --force")]
    released.hookonce("sync", "--user")
    assert [reason("ls"), reason("git push --force")] == before
    assert (before[0], "--force-with-lease" in before[1]) == ("\n", True)


def test_the_move_keeps_every_setting_and_leaves_nothing_of_the_old_form(released):
    before = listed(released)
    assert "guard-787198 is not in hookonce.toml yet" in released.hookonce("sync", "--check", code=1).output
    assert "not in hookonce.toml yet" in released.hookonce("doctor", code=1).output
    released.hookonce("sync")
    assert listed(released) == before
    assert released.path("hookonce.toml").read_text().split("\n\n")[1:] == [
        '[hooks.guard]\nprotect = ["release"]\ntools = ["bash"]',
        '[hooks."guard.py-69d6e6"]\nprogram = ["python3", "guard.py"]\n'
        'on = ["tool:before"]\ntools = ["bash"]\non_error = "block"',
        '[hooks."count.sh-1cdee3"]\nprogram = ["sh", "count.sh"]\non = ["tool:before"]',
        '[hooks."no-sudo.sh-31d9b3"]\nprogram = ["sh", "no-sudo.sh"]\n'
        'as = "event"\non = ["tool:before"]\ntimeout = 20\nagents = ["codex"]\n',
    ]
    assert [
        *released.project.glob(".*/hookonce/*.sh"),
        *released.project.rglob("hookonce.json"),
        *released.project.rglob("continue.json"),
    ] == []
    released.hookonce("sync", "--check")


def test_uninstalling_by_the_released_names_gives_back_what_was_there_before(released):
    for name in [*NAMES, "no-sudo.sh-31d9b3"]:
        released.hookonce("uninstall", name)
    left = {
        path.relative_to(released.project).as_posix() for path in released.project.glob(".*/**/*") if path.is_file()
    }
    assert (left, released.path(".codex/hooks.json").read_text()) == (
        {".codex/hooks.json", ".pi/package.json"},
        "{ }\n",
    )
    assert not released.path("hookonce.toml").exists()


def test_a_hook_whose_script_is_lost_stops_the_move_until_it_is_uninstalled(released):
    released.path(".codex/hookonce/no-sudo.sh-31d9b3.sh").unlink()
    assert "hookonce uninstall no-sudo.sh-31d9b3" in released.hookonce("sync", code=1).output
    released.hookonce("uninstall", "no-sudo.sh-31d9b3")
    assert {hook["name"] for hook in released.report("list")["hooks"] if hook["scope"] == "project"} == set(NAMES)


@needs_sh
@pytest.mark.parametrize("writes", [1, 3, 6, 7])
@pytest.mark.slow
def test_killed_during_the_move_no_hook_is_lost_or_doubled_and_the_next_sync_finishes(released, writes):
    dying = f"""
import os
real, calls = os.replace, []
def replace(*given):
    if len(calls) == {writes}:
        os.kill(os.getpid(), 9)
    calls.append(real(*given))
os.replace = replace
"""
    before = listed(released)
    process = start_cli("sync", before=dying)
    process.communicate()
    assert process.returncode == KILLED
    for agent in ("claude-code", "codex"):
        assert_each_hook_works_once(released, agent)
    released.hookonce("sync")
    assert listed(released) == before


@pytest.mark.slow
def test_a_released_bundle_runs_alone_and_under_the_dispatcher(machine, check_hook):
    bundle = shutil.copy(STORED / "project/guard_bundle.py", machine.project)
    check_hook(BASE_PYTHON, "-I", "-S", bundle, agents="codex").shell("git push --force").expect("block")
    machine.set_up('[hooks.rewrite]\nrule = "ls=git push --force"\n[hooks.old]\nprogram = ["guard_bundle.py"]', "all")
    assert {result.decided_by for result in check_hook().shell("ls").expect("block", saying="--force-with-lease")} == {
        ("old",)
    }
