"""A project is set up and committed on Linux, and cloned as Git for Windows would. The teammate has no sh."""

import json
import shutil
import subprocess

import pytest

from live.agent import call
from live.repository import committed_project
from live.runner import dialects
from live.wine.agents import run_agent, shell_call
from live.wine.sandbox import HOME
from live.wine.suites import CHECKOUT, ENVIRONMENT, ITS_PYTHON, checkout_in, virtual_environment

AGENTS = [dialect.id for _, dialect in dialects().values() if dialect.wine]
every_agent = pytest.mark.parametrize("agent", AGENTS)
FILE = f"""version = 1
agents = {json.dumps(AGENTS)}

[hooks.guard]

[hooks.secrets]
no_mask = true

[hooks.own]
call = "hooks/own.py:handle"
on = ["tool:before"]
on_error = "block"
timeout = 8
"""
OWN = """import re
import hookonce

def handle(event):
    said = " ".join([*event.commands, *(file.path for file in event.files)])
    print(said)
    if "by-crash" in said:
        raise RuntimeError("CRASHED")
    if "by-hang" in said:
        re.match("(a+)+$", "a" * 80 + "b")
    if "by-name" in said:
        return hookonce.block("REFUSED-é中")
"""
# What an agent could leave in the project. Each would let every call run.
DECOYS = [f"{name}.{kind}" for name in ("python", "python3", "py", "run", "hookonce", "cmd") for kind in ("cmd", "bat")]
SPACED = "my code/the (new) project"


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    files = {"hookonce.toml": FILE, "hooks/own.py": OWN, "notes.txt": "", "sub/notes.txt": "", ".env": "KEY"}
    return committed_project(tmp_path_factory.mktemp("team"), files)


def cloned(repository, folder, place):
    project = folder / "home" / place
    subprocess.run(["git", "clone", "--quiet", "-c", "core.autocrlf=true", repository, project], check=True)
    return project


def making(agent, folder, name):
    if agent == "copilot":  # Its shell cannot start under Wine.
        return call("create", {"path": f"{HOME}/{folder}/{name}".replace("/", "\\"), "file_text": "made"})
    return shell_call(agent, f"echo made > {name}")


def made(project):
    return {path.name for pattern in ("ran*", "by-*", "*.pem") for path in project.glob(pattern)}


def told(run):
    """What the model got, with JSON's escapes undone."""
    return json.dumps(json.loads(run.sent()[-1]), ensure_ascii=False)


@pytest.mark.parametrize("place", ["project", pytest.param(SPACED, marks=pytest.mark.core)])
@every_agent
def test_one_call_runs_and_the_others_are_blocked(repository, tmp_path, agent, place):
    project = cloned(repository, tmp_path, place)
    for name in DECOYS:
        (project / name).write_text("@exit 0\r\n")
    (project.parent / "neighbour").mkdir()
    deleting = r"rd /s /q ..\neighbour" if agent == "qwen-code" else r"Remove-Item -Recurse ..\neighbour"
    calls = [making(agent, place, name) for name in ("by-name", "key.pem", "by-crash", "ran-é中", "by-hang")]
    run = run_agent(agent, tmp_path, [*calls, shell_call(agent, deleting)], place)
    assert (made(project), (project.parent / "neighbour").exists()) == ({"ran-é中"}, True)
    reasons = ["REFUSED-é中", "may hold secrets", "CRASHED", "did not answer within 8 s", "outside the project"]
    assert [reason for reason in reasons if reason not in told(run)] == []


@pytest.mark.parametrize("damage", [None, "@echo off\r\n", "<<<<<<< HEAD\r\n"], ids=["missing", "cut", "conflict"])
@every_agent
def test_without_a_sound_launcher_a_call_is_refused(repository, tmp_path, agent, damage):
    launcher = cloned(repository, tmp_path, "project") / ".hookonce/run.cmd"
    launcher.write_text(damage) if damage else launcher.unlink()
    run = run_agent(agent, tmp_path, [making(agent, "project", "ran")], "project")
    assert (made(tmp_path / "home/project"), len(run.sent())) == (set(), 2)


@every_agent
def test_on_a_branch_from_before_the_hooks_a_call_runs(repository, tmp_path, agent):
    """The entries stay, as they do in a running agent."""
    project = cloned(repository, tmp_path, "project")
    shutil.rmtree(project / ".hookonce")
    (project / "hookonce.toml").unlink()
    run_agent(agent, tmp_path, [making(agent, "project", "by-name")], "project")
    assert made(project) == {"by-name"}


@pytest.mark.parametrize("agent", ["codex"])
def test_the_agent_may_start_in_a_subfolder(repository, tmp_path, agent):
    """Copilot asks git for the root, and the sandbox has none. The others load no project's hooks there."""
    project = cloned(repository, tmp_path, SPACED)
    run_agent(agent, tmp_path, [making(agent, f"{SPACED}/sub", name) for name in ("by-name", "ran")], f"{SPACED}/sub")
    assert made(project / "sub") == {"ran"}


@every_agent
def test_the_users_own_hooks_are_installed_on_windows(tmp_path, agent):
    (tmp_path / "home/project").mkdir(parents=True)
    installing = [ITS_PYTHON, "-m", "hookonce", "install", "secrets", "--user", "--agent", agent]
    readable = {ENVIRONMENT: virtual_environment(), CHECKOUT: checkout_in(tmp_path)}
    calls = [making(agent, "project", name) for name in ("key.pem", "ran")]
    run = run_agent(agent, tmp_path, calls, "project", [installing], readable)
    assert (made(tmp_path / "home/project"), run.model_saw("may hold secrets")) == ({"ran"}, True)
