"""The runtime: the same bytes for everyone, which build stays, and how it is unpacked."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest

from hookonce._generated.builds import BUILDS
from hookonce._install import runtime
from hookonce._install.launchers.unpack import _put_in_place
from hookonce._install.runtime import own_runtime
from tests.test_teams import HARM, is_blocked

RUNTIME = ".hookonce/hookonce.pyz"


def test_every_python_and_the_wheel_build_the_bytes_that_are_on_record(shipped):
    script = "from hookonce._install.runtime import own_runtime; print(own_runtime().digest)"
    from_the_wheel = subprocess.check_output([sys.executable, "-c", script], cwd=shipped, text=True).strip()
    assert own_runtime().digest == from_the_wheel == BUILDS[-1], "Run: python3 dev.py generate"


def test_it_has_no_command_line_and_the_licences_of_what_it_holds():
    with zipfile.ZipFile(io.BytesIO(own_runtime().content)) as archive:
        names = archive.namelist()
        assert not [name for name in names if "_cli" in name or "_install" in name]
        assert [b"MIT License" in archive.read(name) for name in names if name.endswith("LICENSE")] == [True, True]


@pytest.fixture
def next_release(monkeypatch):
    """This hookonce, as if it were one build on, with another launcher."""
    others = runtime._others

    def changed():
        return [(name, text + "# Later.\n" * name.endswith("run.sh")) for name, text in others()]

    def become():
        monkeypatch.setattr(runtime, "_others", changed)
        later = own_runtime(len(BUILDS) + 1)
        monkeypatch.setattr(runtime, "BUILDS", [*BUILDS, later.digest])
        for module in ("runtime", "sync"):
            monkeypatch.setattr(f"hookonce._install.{module}.own_runtime", lambda: later)

    own_runtime()
    return become


@pytest.mark.slow
def test_only_an_upgrade_replaces_an_earlier_sound_runtime(machine, next_release):
    machine.set_up("[hooks.guard]", "codex pi")
    next_release()
    report = machine.report("sync")
    assert (report["files"], "sync --upgrade" in report["notes"][0]) == ([], True)
    machine.hookonce("sync", "--check")
    assert machine.report("sync", "--upgrade")["files"] == [
        str(machine.path(name)) for name in (RUNTIME, ".hookonce/run")
    ]


@pytest.mark.slow
def test_a_later_runtime_stays_and_is_not_vouched_for(machine):
    machine.set_up("[hooks.guard]")
    machine.write(RUNTIME, own_runtime(len(BUILDS) + 2).content)
    assert machine.report("sync")["files"] == []
    assert "cannot vouch" in machine.hookonce("sync", "--check", code=1).output
    assert "from a later hookonce" in machine.hookonce("sync", "--upgrade", code=1).output


@pytest.mark.slow
def test_an_edited_runtime_with_a_fitting_digest_is_not_taken_for_a_release(machine, monkeypatch):
    machine.set_up("[hooks.guard]")
    with monkeypatch.context() as patch:
        patch.setattr(runtime, "_toml_reader", list)
        machine.write(RUNTIME, own_runtime.__wrapped__().content)
    assert "hookonce.pyz is not as hookonce wrote it" in machine.hookonce("sync", "--check", code=1).output


def test_it_runs_when_its_unpacked_copy_is_damaged_or_cannot_be_written(machine):
    machine.set_up("[hooks.guard]")
    env = {"XDG_STATE_HOME": str(machine.home)}
    assert is_blocked(machine.send("claude-code", command=HARM, env=env))
    (unpacked,) = machine.path("~/hookonce/runtimes").iterdir()
    (unpacked / "hookonce/__init__.py").write_text("def")
    for _ in range(2):
        assert is_blocked(machine.send("claude-code", command=HARM, env=env))
    bytecode = list(unpacked.glob("__pycache__/hookonce.*"))
    for path in bytecode:
        path.write_bytes(path.read_bytes()[:100])
    assert bytecode
    assert machine.send("claude-code", command=HARM, env=env).decided_by == ("guard",)
    shutil.rmtree(machine.path("~/hookonce"))
    machine.write("~/hookonce", "a file")
    machine.write("no.py", "import hookonce as h\nh.read()\nh.respond(h.block('No.'))")
    machine.set_up('[hooks.guard]\n[hooks.no]\nprogram = ["no.py"]')
    assert machine.send("claude-code", command=HARM, env=env).decided_by == ("guard", "no")


def test_an_edited_runtime_is_not_unpacked_for_other_projects_to_find(machine):
    machine.set_up("[hooks.guard]")
    machine.write(RUNTIME, own_runtime().content.replace(b"push", b"pish"))
    result = machine.send("claude-code", env={"XDG_STATE_HOME": str(machine.home)})
    assert (result.action, "mend that file" in result.stderr, machine.path("~/hookonce").exists()) == (
        "block",
        True,
        False,
    )


@pytest.mark.core
def test_many_first_starts_at_once_all_answer(machine):
    from concurrent.futures import ThreadPoolExecutor

    machine.set_up("[hooks.guard]")
    env = {"XDG_STATE_HOME": str(machine.home)}
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: machine.send("claude-code", env=env), range(8)))
    assert {(each.action, each.error, each.stderr) for each in results} == {("approve", None, "")}


def test_a_late_first_start_replaces_no_file_that_an_earlier_one_may_be_reading(machine):
    machine.set_up("[hooks.guard]")
    env = {"XDG_STATE_HOME": str(machine.home)}
    machine.send("claude-code", env=env)
    (unpacked,) = machine.path("~/hookonce/runtimes").iterdir()
    before = {path: path.stat().st_ino for path in unpacked.rglob("*.py")}
    _put_in_place(str(machine.path(RUNTIME)), str(unpacked))
    assert {path: path.stat().st_ino for path in unpacked.rglob("*.py")} == before
