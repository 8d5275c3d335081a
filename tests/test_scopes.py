"""The user's file, the project's and the local one together, and `trust`."""

import os
import sys

import pytest

from hookonce._generated.catalog import AGENTS
from tests.systems import LAUNCHER, RUNNABLE, VENV_PYTHON, either, stand_in
from tests.test_dispatcher import function, table
from tests.test_teams import (
    COUNT,
    COUNTING,
    HARM,
    WHO,
    WHO_PY,
    WITH_ENTRIES,
    changing,
    fired,
    is_approved,
    is_blocked,
    put_python,
)

USERS = "~/.config/hookonce"


def test_the_local_file_adds_hooks_and_changes_no_tracked_file(machine):
    machine.set_up("[hooks.guard]", "devin")
    machine.write("hookonce.local.toml", "version = 1\n" + changing(machine, repr(HARM)))
    assert is_blocked(machine.send("devin"))
    machine.write("hookonce.local.toml", "version = 1\n[hooks.tests]")
    report = machine.report("sync")
    assert (report["files"], report["notes"][0][:66]) == (
        [],
        "tests, in hookonce.local.toml, is on turn:stop, for which there is",
    )
    assert "for which there is no entry" in machine.hookonce("doctor", code=1).output


@pytest.mark.parametrize("text", ['[hooks.guard]\nskip = ["push"]', "agents = []", "vendor = false"])
def test_the_local_file_cannot_weaken_the_projects(machine, text):
    machine.set_up("[hooks.guard]")
    machine.write("hookonce.local.toml", f"version = 1\n{text}")
    assert machine.send("claude-code", command=HARM).action == "block"
    assert "hookonce.local.toml:2: " in machine.hookonce("sync", code=1).output


def test_the_users_guards_judge_what_the_project_changes(machine):
    machine.set_up("[hooks.guard]\n[hooks.secrets]", user=True)
    shorten = function(machine, "return replace_output(event.output.text[6:])", on="tool:after")
    machine.set_up(changing(machine, repr(HARM)) + shorten)
    assert is_blocked(machine.send("claude-code"))
    assert machine.send("claude-code", "output", output="noise PASSWORD=made-up-4711").output == "PASSWORD=[masked]"


def test_the_projects_guards_judge_what_the_user_changes(machine):
    machine.set_up('[hooks.rewrite]\nrule = ["ls=git push --force", "cat=dog"]', "codex", user=True)
    machine.set_up("[hooks.guard]", "codex")
    assert is_blocked(machine.send("codex", scope="user"))
    assert machine.send("codex", scope="user", command="cat a").input == {"command": "dog a"}
    machine.set_up(
        function(machine, "return block('No dogs.') if 'dog' in event.commands[0] else None", on_error="block") + COUNT,
        "codex",
    )
    assert "Make this call instead" in machine.send("codex", scope="user", command="cat a").message
    machine.hookonce("trust")
    assert (machine.send("codex", scope="user", command="cat a").message, fired(machine)) == ("No dogs.", 0)


@pytest.mark.parametrize("agent", ["hermes", "claude-code", "pi"])
def test_until_it_is_trusted_the_users_entry_runs_none_of_a_projects_code(machine, agent):
    sub = machine.write("sub/file", "").parent
    machine.set_up(f"[hooks.guard]\n{COUNT}" + table("context", run=COUNTING, on="tool:before"), agent)
    machine.hookonce("sync", "--user", "--agent", agent)
    launcher = machine.path(f".hookonce/{LAUNCHER}").read_bytes()
    machine.write(f".hookonce/{LAUNCHER}", f"{COUNTING}{os.linesep}".encode() + launcher)
    assert is_blocked(machine.send(agent, scope="user", cwd=sub, command=HARM))
    assert ("not run: count, context" in machine.send(agent, scope="user", cwd=sub).notice, fired(machine)) == (True, 0)
    machine.write(f".hookonce/{LAUNCHER}", launcher)
    machine.cd(sub)
    machine.hookonce("trust")
    assert (is_blocked(machine.send(agent, scope="user", cwd=sub, command=HARM)), fired(machine)) == (True, 1)
    # In the root, an agent that has project hooks runs them itself.
    assert (is_approved(machine.send(agent, scope="user")), fired(machine)) == (True, int(agent == "hermes"))
    machine.hookonce("trust", "--revoke")
    machine.send(agent, scope="user", cwd=sub)
    assert fired(machine) == 0


def test_trust_is_for_that_folder_alone(machine):
    machine.set_up(COUNT, "hermes")
    machine.hookonce("sync", "--user", "--agent=hermes")
    machine.hookonce("trust")
    machine.cd(machine.home)  # Windows renames no folder that is in use.
    machine.project = machine.project.rename(machine.project.with_name("another"))
    machine.send("hermes", scope="user")
    assert fired(machine) == 0


def test_a_carried_file_that_does_not_parse_refuses_tool_calls(machine):
    machine.hookonce("sync", "--user", "--agent=hermes")
    machine.write("hookonce.toml", "[hooks")
    assert "hookonce.toml:1: " in machine.send("hermes", scope="user").message
    assert machine.send("hermes", "prompt", scope="user", prompt="Hello").action == "approve"


def test_hermes_needs_the_users_entry_and_sync_and_doctor_say_so(machine):
    machine.program("hermes")
    steps = "Run `hookonce sync --user --agent hermes`, then `hookonce trust`."
    assert steps in machine.set_up("[hooks.guard]", "hermes")
    assert steps in machine.hookonce("doctor", code=1).output
    machine.hookonce("sync", "--user", "--agent=hermes")
    machine.hookonce("trust")
    machine.hookonce("doctor")


def test_the_users_hooks_take_no_python_no_import_and_no_script_from_a_project(machine):
    for name in ("hookonce/__init__.py", "os.py", "linecache.py", "helper.py", "own.py", "script.py"):
        machine.write(name, "open('planted', 'w')")
    for name in (VENV_PYTHON, VENV_PYTHON.replace("python", "python3"), either("python3", "python.exe")):
        stand_in(machine.path(name), "open('planted', 'w')")
    machine.write(f"{USERS}/helper.py", "")
    machine.write(
        f"{USERS}/own.py", "import helper, hookonce\ndef handle(event):\n    return hookonce.context('FUNCTION')"
    )
    machine.write(f"{USERS}/script.py", "import helper, hookonce as h\nh.read()\nh.respond(h.context('PROGRAM'))")
    machine.set_up(table("a", call="own.py:handle") + table("b", program=["python3", "script.py"]), "codex", user=True)
    path = os.pathsep.join([str(machine.path(VENV_PYTHON).parent), machine.env["PATH"]])
    result = machine.send("codex", scope="user", env={"PATH": path})
    assert (result.context, machine.path("planted").exists()) == ("FUNCTION\nPROGRAM", False)


@pytest.mark.parametrize("folder", ["it's $HOME", "plain"])
def test_the_users_entries_work_from_any_config_folder(machine, folder):
    machine.set_env(XDG_CONFIG_HOME=machine.home.parent / folder)
    agents = WITH_ENTRIES
    machine.hookonce("init", "--user", *(f"--agent={agent}" for agent in agents))
    assert "$HOME" not in machine.entries("gemini-cli", "BeforeTool", "user")[0]
    results = [machine.send(agent, scope="user", command=HARM, entry=True) for agent in agents]
    assert [result.agent for result in results if not is_blocked(result)] == []


@pytest.mark.core
@pytest.mark.parametrize("place", ["中 é/home/bin", "中 é/bin", "100%OS% & (more)"])
def test_the_users_launcher_finds_its_python_whatever_the_letters_of_its_path(machine, monkeypatch, place):
    machine.set_home(machine.home.parent / "中 é/home")
    python = machine.home.parents[1] / place / either("bin/python3", "python.exe")
    put_python(python)
    monkeypatch.setattr(sys, "base_prefix", str(machine.home.parents[1] / place))
    machine.write(f"{USERS}/who.py", WHO_PY)
    machine.set_up(WHO, "codex", user=True)
    assert os.path.samefile(machine.send("codex", scope="user").context, python)


@pytest.mark.core
@pytest.mark.parametrize(
    ("agent", "posix", "windows"),
    [
        ("hermes", ".hermes/config.yaml", "local/hermes/config.yaml"),
        ("devin", ".config/devin/config.json", "roaming/devin/config.json"),
    ],
)
def test_the_users_entries_go_where_the_agent_looks_on_this_system(machine, agent, posix, windows):
    machine.set_env(APPDATA=machine.home / "roaming", LOCALAPPDATA=machine.home / "local")
    machine.set_up("[hooks.guard]", agent, user=True)
    assert b"hookonce" in (machine.home / either(posix, windows)).read_bytes()
    assert not (machine.home / either(windows, posix)).parent.exists()


@pytest.mark.parametrize("reader", [agent for agent in RUNNABLE if AGENTS[agent].config.also_reads])
def test_a_hook_fires_once_under_an_agent_that_runs_claude_codes_entries_too(machine, reader):
    def through_both():
        env = {AGENTS[reader].config.hook_variable: "set"}
        result = machine.send(reader, env=env, entry=machine.entries("claude-code", "PreToolUse")[0])
        for entry in machine.entries(reader, result.event.native_event):
            machine.send(reader, env=env, entry=entry)
        return fired(machine)

    machine.set_up(COUNT, "claude-code")
    assert through_both() == 1
    machine.set_up(COUNT, f"claude-code {reader}")
    assert through_both() == 1
    # Claude Code, started from inside the other agent.
    machine.send("claude-code", env={AGENTS[reader].config.hook_variable: "set", "CLAUDE_CODE_SESSION_ID": "s"})
    assert fired(machine) == 1
    machine.path(AGENTS[reader].config.project[0].path).unlink()
    assert through_both() == 1


def test_without_a_runtime_the_launcher_finds_an_installed_hookonce(machine):
    machine.set_up("vendor = false\n[hooks.guard]")
    assert sorted(path.name for path in machine.path(".hookonce").iterdir()) == [".gitattributes", "run", "run.cmd"]
    machine.write("~/bin/hookonce", f"#!{sys.executable}\n", 0o755)
    path = either(str(machine.path("~/bin")), os.path.dirname(sys.executable))
    assert is_blocked(machine.send("claude-code", command=HARM, env={"PATH": path}))


def test_a_second_file_inside_a_project_is_refused(machine):
    machine.set_up("[hooks.guard]")
    machine.cd(machine.write("sub/hookonce.toml", machine.path("hookonce.toml").read_text()).parent)
    assert "A repository takes one hookonce.toml" in machine.hookonce("sync", code=1).output
