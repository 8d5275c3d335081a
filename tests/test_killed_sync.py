"""Wherever `sync` is killed, each file is as before or as after, and the next `sync` finishes the work."""

import json
import shutil

import pytest

from tests.machine import start_cli
from tests.released_project import unpack_released

# Before each change to the disk, and before each flush, it copies the project: that is what a kill there leaves.
COPYING = """
import os, shutil, sys
NOTES = os.environ["XDG_STATE_HOME"] + "/hookonce/unfinished"
copies, is_copying = [], False
def copy():
    global is_copying
    if not is_copying:
        is_copying = True
        copies.append(shutil.copytree(".", f"../killed/{len(copies)}"))
        if os.path.isdir(NOTES):
            shutil.copytree(NOTES, "../notes", dirs_exist_ok=True)
        is_copying = False
def heard(event, given):
    is_write = event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"):
        if str(given[0]).startswith(os.getcwd()):
            copy()
sys.addaudithook(heard)
fsync = os.fsync
os.fsync = lambda file: (copy(), fsync(file))
"""
GUARD = "[hooks.guard]\n"


def write_file(machine, agents):
    machine.write("hookonce.toml", f"version = 1\nagents = {json.dumps(agents.split())}\n{GUARD}")


def first_time(machine):
    machine.write(".claude/settings.json", '{"model": "mine", "hooks": {}}')
    write_file(machine, "claude-code codex pi")


def other_agents(machine):
    machine.write(".claude/settings.json", '{"model": "mine", "hooks": {}}')
    machine.set_up(GUARD, "claude-code pi")
    write_file(machine, "codex")


def removal(machine):
    other_agents(machine)
    machine.path("hookonce.toml").unlink()


def state_of(folder):
    return {
        path.relative_to(folder).as_posix(): (path.is_file() and path.read_bytes(), path.stat().st_mode)
        for path in folder.rglob("*")
    }


def texts_of(state):
    return {name: text for name, (text, _) in state.items() if text is not False and not name.endswith("hookonce-new")}


def states_after_kills(machine):
    """Runs `sync` to its end. Then it puts back each state that a kill would have left, with the note."""
    around = machine.project.parent
    machine.set_env(XDG_STATE_HOME=around / "state")
    process = start_cli("sync", before=COPYING)
    assert (process.communicate()[1], process.returncode) == (b"", 0)
    after = state_of(machine.project)
    copies = sorted((around / "killed").iterdir(), key=lambda copy: int(copy.name))
    for copy in {frozenset(state_of(copy).items()): copy for copy in copies}.values():
        machine.cd(around)
        shutil.rmtree(machine.project)
        shutil.copytree(copy, machine.project)
        shutil.copytree(around / "notes", around / "state/hookonce/unfinished", dirs_exist_ok=True)
        machine.cd(machine.project)
        yield state_of(machine.project), after


@pytest.mark.parametrize("prepare", [first_time, other_agents, removal, unpack_released])
@pytest.mark.slow
def test_at_every_write(machine, prepare):
    prepare(machine)
    before, count = texts_of(state_of(machine.project)), 0
    for killed, after in states_after_kills(machine):
        texts, wanted, count = texts_of(killed), texts_of(after), count + 1
        assert [x for x in {*before, *texts} if texts.get(x) not in (before.get(x), wanted.get(x))] == []
        assert killed.get(".hookonce/run") in (None, after.get(".hookonce/run")) or prepare is removal
        machine.hookonce("sync", code=None if prepare is removal else 0)  # with nothing left, it says so
        mended = state_of(machine.project)
        assert [name for name in {*mended, *after} if mended.get(name) != after.get(name)] == []
    assert count > 8


def test_what_the_person_has_changed_since_the_kill_stays(machine):
    first_time(machine)
    next(killed for killed, _ in states_after_kills(machine) if ".hookonce/run" in killed)
    machine.write(".claude/settings.json", {"model": "another"})
    machine.hookonce("sync")
    assert (machine.json(".claude/settings.json")["model"], [*machine.project.rglob("*hookonce-new")]) == (
        "another",
        [],
    )
    machine.hookonce("sync", "--check")
