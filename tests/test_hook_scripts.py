"""The hook files for Cline's editor extension, started as its source starts them."""

import json
import os
import shlex

import pytest

from conformance.corpus import payload
from hookonce._process.child import run_child
from tests.systems import LAUNCHER, POWERSHELL, either, needs_git, needs_symlinks, windows_lacks

FOLDER, USERS_FOLDER = ".clinerules/hooks", "~/Documents/Cline/Hooks"
GATE = either("PreToolUse", "PreToolUse.ps1")
PUSH = "git push --force origin main # é"


def from_the_extension(command, **more):
    call = {"toolName": "run_commands", "parameters": {"commands": json.dumps([command], ensure_ascii=False), **more}}
    return payload("cline/vscode-PreToolUse-run_commands", {"preToolUse": call}).data


def cancels(machine, data, folder=FOLDER):
    path = str(machine.path(f"{folder}/{GATE}"))
    powershell = [POWERSHELL, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File", path]
    stdin = json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()
    done = run_child(either(["/bin/sh", "-c", shlex.quote(path)], powershell), stdin, machine.env, 100)
    assert done.code == 0, done.stderr
    return json.loads(done.stdout or "{}").get("cancel", False)


@pytest.mark.parametrize("folder", [FOLDER, USERS_FOLDER])
def test_a_guard_blocks_and_uninstalling_leaves_nothing(machine, folder):
    scope, before = ["--user"] * (folder == USERS_FOLDER), machine.snapshot()
    machine.install("cline", *scope, "guard")
    assert [cancels(machine, from_the_extension(command), folder) for command in (PUSH, "ls")] == [True, False]
    machine.hookonce("uninstall", *scope, "guard")
    assert machine.snapshot() == before


def test_it_stands_aside_for_the_cli_and_no_argument_can_make_it_do_so(machine):
    machine.install("cline", "guard")
    call = {"id": "1", "name": "run_commands", "input": {"commands": [PUSH]}}
    assert not cancels(machine, payload("cline/PreToolUse-run_commands", {"tool_call": call}).data)
    assert cancels(machine, from_the_extension(PUSH, sessionContext="x", hookName="tool_call"))


def test_without_a_sound_launcher_it_refuses_unless_the_hooks_are_gone_too(machine):
    machine.install("cline", "guard")
    launcher = machine.write(f".hookonce/{LAUNCHER}", "")
    assert cancels(machine, from_the_extension("ls"))
    launcher.unlink()
    assert cancels(machine, from_the_extension("ls"))
    machine.path("hookonce.toml").unlink()
    assert not cancels(machine, from_the_extension("ls"))


def test_the_files_follow_the_events_in_use(machine):
    machine.install("cline", "guard")
    machine.install("cline", "--on", "prompt:submit", "true")
    machine.hookonce("uninstall", "guard")
    events = ["TaskResume", "TaskStart", "UserPromptSubmit"]  # the first two announce a pause
    assert sorted(os.listdir(machine.path(FOLDER))) == [
        ".gitattributes",
        *(x + y for x in events for y in ("", ".ps1")),
    ]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"payload", b"x")), "is not as hookonce wrote it"),
        pytest.param(lambda path: path.chmod(0o644), "is not executable", marks=windows_lacks("run bit")),
    ],
)
def test_a_damaged_file_is_named_and_mended(machine, damage, said):
    machine.install("cline", "guard")
    before = machine.snapshot()
    damage(machine.path(f"{FOLDER}/{GATE}"))
    assert f"{FOLDER}/{GATE} {said}." in machine.report("sync", "--check", code=1)["drift"]
    assert f"{GATE} {said}" in str(machine.report("doctor", "--no-probe", code=1))
    machine.hookonce("sync")
    assert machine.snapshot() == before


@pytest.mark.parametrize("name", [f"{FOLDER}/{GATE}", ".clinerules"])
def test_a_persons_own_file_stays_and_the_gap_is_named(machine, name):
    own = machine.write(name, "# mine\n")
    before = machine.snapshot()
    assert "editor extension does not run the hooks" in " ".join(machine.install("cline", "guard").split())
    assert (own.read_text(), machine.send("cline", command=PUSH).action) == ("# mine\n", "block")
    (drift,) = machine.report("sync", "--check", code=1)["drift"]
    assert drift.startswith(f"{name} is not")
    assert f"{name} is not" in str(machine.report("doctor", "--no-probe", code=1))
    machine.hookonce("uninstall", "guard")
    assert machine.snapshot() == before


@needs_symlinks
def test_rules_that_are_shared_from_elsewhere_get_no_file(machine):
    shared = machine.write("~/rules/style.md", "").parent
    machine.path(".clinerules").symlink_to(shared)
    assert "leads out of the project" in " ".join(machine.install("cline", "guard").split())
    assert os.listdir(shared) == ["style.md"]


@needs_git
def test_a_clone_with_crlf_works_and_agrees(machine):
    machine.install("cline", "guard")
    machine.commit()
    clone = machine.project.with_name("a clone's $folder")
    machine.git("clone", "--quiet", "--config", "core.autocrlf=true", machine.project, clone)
    machine.project = clone
    machine.cd(clone)
    assert machine.report("sync", "--check")["drift"] == []
    assert [cancels(machine, from_the_extension(command)) for command in (PUSH, "ls")] == [True, False]
