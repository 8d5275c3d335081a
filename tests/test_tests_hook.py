"""What `tests` runs, what it takes for a failure, and when it and `notify` stay out of the way."""

import json
import os
import sys

import pytest

from conformance.corpus import payload
from hookonce import parse
from hookonce.hooks import _project_files, notify, tests
from hookonce.hooks._suites import suites_of
from tests.projects import git, repository, write_files
from tests.systems import either, needs_git, stand_in

OWN_PROGRAMS = either(".venv/bin", ".venv/Scripts")
PLACEHOLDER = 'echo "Error: no test specified" && exit 1'
COUNTING = "echo run >> runs && exit 1"


def package(script="jest", **more):
    return json.dumps({"scripts": {"test": script}, **more})


PYTHON = {"pyproject.toml": "", "tests/test_a.py": ""}
SUITES = [
    ({"pyproject.toml": "[tool.ruff]\n", "package.json": package()}, ["`npm test`"]),
    ({**PYTHON, "package.json": package(PLACEHOLDER)}, ["`pytest -q`"]),
    ({**PYTHON, "package.json": "{}"}, ["`pytest -q`"]),
    ({**PYTHON, "package.json": package()}, ["`pytest -q`", "`npm test`"]),
    ({"package.json": package(), "pnpm-lock.yaml": ""}, ["`pnpm test`"]),
    ({"package.json": package(packageManager="yarn@4.0.0"), "package-lock.json": ""}, ["`yarn test`"]),
    ({"package.json": package(), "bun.lock": ""}, ["`bun run test`"]),
    ({**PYTHON, "uv.lock": ""}, ["`uv run --frozen pytest -q`"]),
    ({**PYTHON, "poetry.lock": ""}, ["`pytest -q`"]),  # Poetry is not installed
    ({"manage.py": "", "shop/tests.py": ""}, ["`python manage.py test`"]),
    ({"manage.py": "", "shop/tests.py": "", "setup.cfg": "[tool:pytest]\n"}, ["`pytest -q`"]),
    (
        {"api/go.mod": "", "web/package.json": package(), "yarn.lock": ""},
        ["`go test ./...` in api", "`yarn test` in web"],
    ),
    ({"package.json": package(workspaces=["web"]), "web/package.json": package()}, ["`npm test`"]),
    ({"package.json": '{"workspaces": ["web"]}', "web/package.json": package()}, ["`npm test` in web"]),
    ({"pyproject.toml": "", "api/pyproject.toml": "", "api/a_test.py": ""}, ["`pytest -q` in api"]),
    ({"pytest.ini": "", "api/pyproject.toml": "", "api/a_test.py": ""}, ["`pytest -q`"]),
    (
        {"Cargo.toml": "[package]\n[workspace]\n", "core/Cargo.toml": "[package]\n"},
        ["`cargo test --quiet --workspace`"],
    ),
    ({"Cargo.toml": "[package]\n", "examples/web/package.json": package()}, ["`cargo test --quiet`"]),
]


@pytest.mark.parametrize(("files", "expected"), SUITES)
def test_each_package_has_its_own_command_however_its_files_are_saved(tmp_path, monkeypatch, files, expected):
    monkeypatch.setenv("PATH", str(stand_in(tmp_path / ".bin/uv", "").parent))
    for saved in (str, lambda text: "\ufeff\r\n" + text.replace("\n", "\r\n")):
        write_files(tmp_path, {name: saved(text) for name, text in files.items()})
        assert [suite.name for suite in suites_of(str(tmp_path), None)] == expected


def test_a_package_is_tested_in_its_folder_with_its_own_environment(ready, tmp_path):
    write_files(tmp_path, {"api/pytest.ini": "", "api/uv.lock": ""})
    stand_in(tmp_path / OWN_PROGRAMS / "pytest", "")
    stand_in(tmp_path / "api" / OWN_PROGRAMS / "pytest", "sys.exit('ran in ' + os.path.basename(os.getcwd()))")
    ready("tests", agents="codex").stop().expect("keep_working", saying="ran in api")


def test_npms_placeholder_is_no_test(ready, tmp_path):
    write_files(tmp_path, {"package.json": package(PLACEHOLDER)})
    with pytest.raises(ValueError, match="found no tests"):
        ready("tests", agents="codex").stop()


def test_a_missing_runner_is_no_failure(ready, tmp_path):
    write_files(tmp_path, {"go.mod": ""})
    for options in ([], ["--run", "no-such-runner --all"]):
        (result,) = ready("tests", *options, agents="codex", env={"PATH": ""}).stop().expect("approve")
        assert ("has tested nothing" in result.notice, "fails" in result.notice) == (True, False)


def test_the_real_pytest_fails_only_once_there_is_a_test(ready, tmp_path):
    command = f'"{sys.executable}" -m pytest -q'
    hook = ready("tests", "--run", command, agents="codex", env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    assert "found no test" in hook.stop().expect("approve")[0].notice
    write_files(tmp_path, {"test_a.py": "def test_a():\n    print('\\nno tests ran in 0.01s')\n    assert 0\n"})
    hook.stop().expect("keep_working", saying="1 failed")


@pytest.mark.parametrize(
    ("output", "said"),
    [
        ("sh: 1: jest: not found\n ELIFECYCLE  Test failed.", "jest is not installed"),
        ("'jest' is not recognized as an internal or external command", "jest is not installed"),
        ("No tests found, exiting with code 1", "found no test"),
        ("\x1b[31mNo test files found, exiting with code 1", "found no test"),
        ("Error: Cannot find module 'left-pad'", "dependencies are not installed"),
        ("a: No tests found, exiting with code 1\nb: Tests: 1 failed, 1 total", None),
        ("Error: user 7: not found", None),
    ],
)
def test_only_tests_that_ran_can_fail(ready, tmp_path, output, said):
    write_files(tmp_path, {"package.json": package(devDependencies={"jest": "30"})})
    programs = stand_in(tmp_path / ".bin/npm", f"sys.exit({output!r})").parent
    (result,) = ready("tests", agents="codex", env={"PATH": str(programs)}).stop()
    assert result.action == ("approve" if said else "keep_working")
    assert said in result.notice if said else result.notice is None


@pytest.mark.parametrize("is_in_git", [False, pytest.param(True, marks=needs_git)])
@pytest.mark.parametrize("change", ["edit", "new", "delete"])
def test_after_the_last_retry_only_a_change_starts_the_tests_again(ready, tmp_path, is_in_git, change):
    project = (repository if is_in_git else write_files)(tmp_path / "project", {"src/a": "1", ".gitignore": "build/"})
    hook = ready("tests", "--run", COUNTING, "--retries", "1", agents="claude-code", cwd=project)
    assert [hook.stop(again)[0].action for again in (False, True)] == ["keep_working", "approve"]
    write_files(project, {"build/server.log": "a request"})
    for _ in range(2):
        assert "No file has changed" in hook.stop().expect("approve")[0].notice
    assert (project / "runs").read_text().split() == ["run"] * 2
    if change == "delete":
        (project / "src/a").unlink()
    else:
        write_files(project, {"src/a" if change == "edit" else "src/b": "22"})
    hook.stop().expect("keep_working")


@needs_git
def test_a_change_in_a_submodule_counts(tmp_path):
    repository(tmp_path / "library", {"a": "1"})
    repository(tmp_path, {"b": ""})
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},absent")
    os.mkdir(tmp_path / "absent")
    before = _project_files.fingerprint(str(tmp_path), None)
    assert _project_files.fingerprint(str(tmp_path), None) == before
    write_files(tmp_path, {"library/a": "22"})
    assert _project_files.fingerprint(str(tmp_path), None) != before


def test_too_many_files_are_said_to_be(ready, tmp_path, monkeypatch):
    monkeypatch.setattr(_project_files, "MOST_FILES_WITHOUT_GIT", 1)
    write_files(tmp_path, PYTHON)
    with pytest.raises(ValueError, match="files to look through"):
        ready("tests", agents="codex").stop()
    assert "files outside git" in ready("tests", "--run", "exit 1", "--retries", "0", agents="codex").stop()[0].notice


SUBAGENT = {"id": "a", "type": "subagent", "status": "running", "agent_type": "general-purpose"}
SERVER = {"id": "b", "type": "shell", "status": "running", "command": "npm run dev"}


@pytest.mark.parametrize(
    ("name", "tasks", "is_finished"),
    [
        ("claude-code/Stop", [SERVER, SUBAGENT], False),
        ("qwen-code/Stop", [{"id": "a", "status": "running", "agent_type": "general-purpose"}], False),
        ("claude-code/Stop", [SERVER], True),
        ("claude-code/Stop", [{**SUBAGENT, "status": "completed"}], True),
        ("claude-code/Stop", [None, "running", {"type": []}], True),
        ("claude-code/Stop", 7, True),
    ],
)
def test_a_stop_while_subagents_run_is_no_end(tmp_path, own_home, name, tasks, is_finished):
    event = parse(payload(name, {"cwd": str(tmp_path), "background_tasks": tasks}).data)
    tests.handle(event, {**tests.OPTIONS, "--run": COUNTING})
    notify.handle(event, {**notify.OPTIONS, "--run": "echo shown > shown"})
    assert [(tmp_path / each).exists() for each in ("runs", "shown")] == [is_finished] * 2


def test_a_subagents_own_stop_is_tested_though_it_lists_itself(tmp_path, own_home):
    event = parse(payload("claude-code/SubagentStop", {"cwd": str(tmp_path), "background_tasks": [SUBAGENT]}).data)
    assert tests.handle(event, {**tests.OPTIONS, "--run": "exit 1"})["action"] == "keep_working"
