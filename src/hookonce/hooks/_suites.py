"""The test suites of a project, each with the command that its package would use."""

from __future__ import annotations

import json
import os
import posixpath
import re

from hookonce._process.lookup import which
from hookonce.hooks._project_files import MOST_FILES_WITHOUT_GIT, project_files, settings_text
from hookonce.hooks._system import PYTHON_PROGRAMS, folders_of, program_folders, project_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A package in one of these is no part of the project's own tests.
SAMPLE_FOLDERS = {
    *("example", "examples", "samples", "template", "templates", "test", "tests", "testdata", "fixtures"),
    *("__fixtures__", "__tests__", "vendor", "third_party", "node_modules", "fuzz"),
}
PYTEST_SETTINGS = {
    **dict.fromkeys(["pytest.ini", "pytest.toml"], ""),
    "pyproject.toml": "[tool.pytest",
    "setup.cfg": "[tool:pytest]",
    "tox.ini": "[pytest]",
}
PYTHON_MANIFESTS = (*PYTEST_SETTINGS, "setup.py", "requirements.txt", "manage.py")
PYTHON_TEST = re.compile(r"(test_.*|.*_test|tests)\.py")
PYTHON_MANAGERS = {
    "uv.lock": "uv run --frozen",
    "poetry.lock": "poetry run",
    "pdm.lock": "pdm run",
    "Pipfile.lock": "pipenv run",
}
NODE_MANAGERS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
PLACEHOLDER = "no test specified"


class Suite:
    def __init__(self, command: str, folder: str, root: str, env: dict[str, str] | None = None) -> None:
        self.command = command
        self.folder = folder
        self.env = {"PATH": project_path(root, folder), **_own_imports(folder, root), **(env or {})}
        self.name = f"`{command}`" + ("" if folder == root else f" in {os.path.relpath(folder, root)}")
        self.runners = command.split()[:1]
        """The programs without which no test runs."""
        self.lack: str | None = None
        """Why an import that fails would be no fault of the code."""


def suites_of(root: str, end: float | None) -> list[Suite]:
    """Raises ValueError if it has none."""
    files = project_files(root, end)
    if files is None:
        raise ValueError(f"{root} has over {MOST_FILES_WITHOUT_GIT:,} files to look through; give --run COMMAND")
    suites = [*_cargo(root, files), *_go(root, files), *_python(root, files), *_node(root, files)]
    if not suites:
        raise ValueError(f"found no tests in {root}; give --run COMMAND")
    return suites


def _packages(root: str, files: list[str], *manifests: str) -> list[str]:
    """The folders that have one of these files, each after those above it."""
    folders = {posixpath.dirname(name) for name in files if posixpath.basename(name) in manifests}
    own = [folder for folder in sorted(folders) if not any(map(_is_aside, folder.split("/")))]
    places = [os.path.normpath(os.path.join(root, folder)) if folder else root for folder in own]
    return [place for place in places if _has(place, *manifests)]  # git still lists a deleted file


def _is_aside(name: str) -> bool:
    return name in SAMPLE_FOLDERS or name.startswith(".")


def _has(folder: str, *names: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in names)


def _cargo(root: str, files: list[str]) -> Iterator[Suite]:
    workspaces: set[str] = set()
    for folder in _packages(root, files, "Cargo.toml"):
        manifest = settings_text(folder, "Cargo.toml") or ""
        if re.search(r"^\[workspace[].]", manifest, re.MULTILINE):
            workspaces.add(folder)
            # Otherwise a workspace whose root is a crate would test only that.
            yield Suite("cargo test --quiet" + " --workspace" * ("default-members" not in manifest), folder, root)
        elif workspaces.isdisjoint(folders_of(folder, root)):
            yield Suite("cargo test --quiet", folder, root)


def _go(root: str, files: list[str]) -> Iterator[Suite]:
    for folder in _packages(root, files, "go.mod"):
        yield Suite("go test ./...", folder, root)


def _python(root: str, files: list[str]) -> Iterator[Suite]:
    """A pyproject.toml may be there only for a linter, so a package counts if it has tests or settings for pytest."""
    packages = _packages(root, files, *PYTHON_MANIFESTS)
    configured = set(filter(_has_pytest_settings, packages))
    with_tests = _owners_of_tests(root, files, set(packages))
    for folder in packages:
        if folder in configured:
            yield _python_suite("pytest -q", folder, root)
        elif folder in with_tests and configured.isdisjoint(folders_of(folder, root)):
            yield _python_suite("python manage.py test" if _has(folder, "manage.py") else "pytest -q", folder, root)


def _has_pytest_settings(folder: str) -> bool:
    texts = {name: settings_text(folder, name) for name in PYTEST_SETTINGS}
    return any(text is not None and PYTEST_SETTINGS[name] in text for name, text in texts.items())


def _owners_of_tests(root: str, files: list[str], packages: set[str]) -> set[str]:
    owners = set()
    for name in {posixpath.dirname(name) for name in files if PYTHON_TEST.fullmatch(posixpath.basename(name))}:
        above = folders_of(os.path.normpath(os.path.join(root, name)), root)
        owners.update([folder for folder in above if folder in packages][:1])
    return owners


def _python_suite(command: str, folder: str, root: str) -> Suite:
    """In the package's own environment if that has the runner, or else through the tool that keeps its lock file."""
    runner, above = command.split()[0], folders_of(folder, root)
    environments = program_folders(folder, root, PYTHON_PROGRAMS)
    is_installed = bool(environments) and which(runner, environments[0]) is not None
    if not is_installed or _borrows_environment(folder, root):
        for manager in (manager for each in above for lock, manager in PYTHON_MANAGERS.items() if _has(each, lock)):
            if which(manager.split()[0], project_path(root, folder)):
                suite = Suite(f"{manager} {command}", folder, root)
                suite.runners.append(runner)
                return suite
    suite = Suite(command, folder, root)
    if environments and not is_installed:
        suite.lack = f"the project's environment has no {runner}"
    return suite


def _borrows_environment(folder: str, root: str) -> bool:
    has_own = any(_has(each, *PYTHON_PROGRAMS) for each in folders_of(folder, root))
    return not has_own and bool(program_folders(folder, root, PYTHON_PROGRAMS))


def _own_imports(folder: str, root: str) -> dict[str, str]:
    """The main checkout's environment would import the main checkout's code."""
    if not _borrows_environment(folder, root):
        return {}
    places = [os.path.join(folder, "src"), folder, os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, places))}


def _node(root: str, files: list[str]) -> Iterator[Suite]:
    workspaces: set[str] = set()
    for folder in _packages(root, files, "package.json"):
        package, above = _package_json(folder), folders_of(folder, root)
        scripts = package.get("scripts")
        script = scripts.get("test") if isinstance(scripts, dict) else None
        if not isinstance(script, str) or not script.strip() or PLACEHOLDER in script:
            continue
        if not workspaces.isdisjoint(above):
            continue
        if "workspaces" in package or _has(folder, "pnpm-workspace.yaml"):
            workspaces.add(folder)
        manager = _node_manager(above)
        # `bun test` is Bun's own runner, and without CI some runners wait for changes.
        suite = Suite("bun run test" if manager == "bun" else f"{manager} test", folder, root, {"CI": "true"})
        suite.runners.append(script.split()[0])
        is_installed = any(_has(each, "node_modules", ".pnp.cjs") for each in above)
        if not is_installed and (package.get("dependencies") or package.get("devDependencies")):
            suite.lack = "its dependencies are not installed"
        yield suite


def _package_json(folder: str) -> dict[str, Any]:
    """A broken one is left to the package manager, whose error is for the model."""
    try:
        package = json.loads(settings_text(folder, "package.json") or "{}")
    except ValueError:
        return {"scripts": {"test": "unknown"}}
    return package if isinstance(package, dict) else {}


def _node_manager(folders: list[str]) -> str:
    for folder in folders:
        named = str(_package_json(folder).get("packageManager")).partition("@")[0]
        if named in NODE_MANAGERS.values():
            return named
        for lock, manager in NODE_MANAGERS.items():
            if _has(folder, lock):
                return manager
    return "npm"
