"""`sync --managed`, and the dispatcher in an organisation's scope. The live suite uses the real places."""

import json
import os
import re
import sys

import pytest

from hookonce._check.payloads import sample
from hookonce._check.process import run_hook
from hookonce._dispatch.call import ANSWERED
from hookonce._toml import loads
from tests.systems import BASE_PYTHON, windows_lacks

RULE = '[rules.firm]\ncommand = "mkdir"\nblock = "Policy."\n'
FOLDER = "out/etc/hookonce"


def sync(machine, *more, system="linux", code=0):
    return machine.hookonce("sync", "--managed", "out", "--system", system, *more, code=code).output


def written(machine):
    return {x.relative_to(machine.path("out")).as_posix() for x in machine.path("out").rglob("*") if x.is_file()}


def dispatched(machine, command, env=None):
    """As the launcher starts it. Gives what it printed."""
    runtime = str(machine.path(f"{FOLDER}/hookonce.pyz"))
    start = (
        "import sys;del sys.argv[0];" + re.search(r"(?m)^start='(.*)'$", machine.path(f"{FOLDER}/run").read_text())[1]
    )
    argv = [BASE_PYTHON, "-I", "-S", "-c", start, runtime, "managed", str(machine.path(FOLDER)), "codex", "tool:before"]
    payload = sample("codex", "shell", {"project": str(machine.project), "session": "s", "command": command})
    done = run_hook(argv, json.dumps(payload.data).encode(), str(machine.project), {**machine.env, **(env or {})}, 100)
    assert done.exit_code == ANSWERED, done
    return done.stdout


@pytest.mark.parametrize(
    ("system", "folder", "claude"),
    [
        ("linux", "etc/hookonce", "etc/claude-code"),
        ("macos", "etc/hookonce", "Library/Application Support/ClaudeCode"),
        ("windows", "ProgramData/hookonce", "Program Files/ClaudeCode"),
    ],
)
def test_the_files_lie_where_each_system_has_them_and_name_no_path_of_this_machine(machine, system, folder, claude):
    sync(machine, system=system)
    own = {f"{folder}/{name}" for name in ("hookonce.toml", "hookonce.pyz", "run", "run.cmd")}
    assert written(machine) > {*own, f"{claude}/managed-settings.d/hookonce.json"}
    for name in written(machine) - {f"{folder}/hookonce.pyz"}:
        text = machine.path(f"out/{name}").read_text()
        assert [each for each in (machine.project.parent.name, sys.prefix, "HOME", "~/") if each in text] == [], name
        assert name in own or f"{folder}/run" in text or "cd /d C:\\\\ProgramData" in text, name
    sync(machine, "--check", system=system)


def test_the_projects_file_is_copied_with_what_it_names_and_kept_up_to_date(machine):
    machine.write("more.toml", RULE)
    machine.write("hooks/own.py", "def handle(event): pass")
    head = 'version = 1\nagents = ["codex", "pi"]\ninclude = "more.toml"\n[hooks.own]\ncall = "hooks/own.py:handle"\n'
    machine.write("hookonce.toml", "\ufeff" + head)
    assert "Pi: It has no managed hooks there" in sync(machine)
    assert "Policy." in dispatched(machine, "mkdir a")
    machine.write("more.toml", RULE.replace("Policy", "Changed"))
    assert "more.toml is not up to date" in sync(machine, "--check", code=1)
    sync(machine)
    assert ("Changed." in dispatched(machine, "mkdir a"), dispatched(machine, "ls")) == (True, "")


def test_a_file_that_a_person_wrote_there_stays(machine):
    own = machine.write(f"{FOLDER}/hookonce.toml", f'version = 1\nagents = ["codex"]\n{RULE}')
    machine.set_up("[hooks.guard]")
    assert ("Delete the first" in sync(machine), "Policy." in own.read_text()) == (True, True)


def test_other_managed_settings_stay_and_come_back_as_they_were(machine):
    before = {
        "out/etc/codex/requirements.toml": '# Ours\nmodes = ["read-only"]\n\n[features]\napps = false\n',
        "out/etc/gemini-cli/settings.json": '{\n  "tools": {"sandbox": true}\n}\n',
    }
    for name, text in before.items():
        machine.write(name, text)
    sync(machine, "--agent=codex", "--agent=gemini-cli", "--agent=qwen-code")
    codex = loads(machine.path("out/etc/codex/requirements.toml").read_text())
    assert (codex["features"], list(codex["hooks"])) == ({"apps": False, "hooks": True}, ["PreToolUse", "PostToolUse"])
    assert machine.json("out/etc/gemini-cli/settings.json")["hooksConfig"] == {"enabled": True}
    machine.write(f"{FOLDER}/hookonce.toml", "version = 1\nagents = []")
    sync(machine)
    left = {f"out/{name}": machine.path(f"out/{name}").read_text() for name in written(machine)}
    assert left == {**before, f"{FOLDER}/hookonce.toml": "version = 1\nagents = []"}


@windows_lacks("permissions")
def test_everyone_can_read_them_whatever_the_umask(machine):
    usual = os.umask(0o077)
    try:
        sync(machine)
    finally:
        os.umask(usual)
    assert {path.stat().st_mode & 0o066 for path in machine.path("out").rglob("*")} == {0o044}


@pytest.mark.core
def test_no_pause_grant_or_cache_of_the_users_reaches_it(machine):
    machine.set_up(RULE, "codex")
    sync(machine)
    machine.at_terminal("pause", "--for=1h")
    assert "Policy." in dispatched(machine, "mkdir a")
    assert "firm is final" in machine.at_terminal("allow", machine.decisions()[-1]["id"], code=1)
    assert "Policy." in dispatched(machine, "mkdir a", {"XDG_STATE_HOME": str(machine.home)})
    assert os.listdir(machine.path("~/hookonce")) == ["decisions"]


def test_its_python_hooks_import_nothing_of_the_users(machine):
    machine.write("own.py", "import site\nprint(site.ENABLE_USER_SITE and 'USER SITE' or '', end='')")
    machine.write("sitecustomize.py", "print('FROM THE PROJECT')")
    machine.set_up('[hooks.own]\nprogram = ["own.py"]\nas = "event"\non_error = "block"', "codex")
    sync(machine)
    assert dispatched(machine, "ls", {"PYTHONPATH": str(machine.project)}) == ""


@pytest.mark.parametrize(
    ("line", "told"), [("vendor = false", "their own runtime"), ('include = "~/mine.toml"', "outside")]
)
def test_it_takes_nothing_that_a_user_could_provide(machine, line, told):
    machine.write(f"{FOLDER}/hookonce.toml", f'version = 1\nagents = ["codex"]\n{line}\n{RULE}')
    assert told in sync(machine, code=1)


def test_list_and_doctor_say_that_they_apply(machine, monkeypatch):
    machine.set_up(RULE, "codex")
    sync(machine)
    machine.set_up("[hooks.guard]", "codex")
    monkeypatch.setattr("hookonce._install.managed.managed_folder", lambda: str(machine.path(FOLDER)))
    for command in ("list", "doctor"):
        assert "applies too: firm." in " ".join(machine.hookonce(command, code=None).output.split())
