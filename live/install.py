"""Installing the agents and their tools outside the checkout. A failure here is an error, never a skip."""

from __future__ import annotations

import functools
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import tomli

from codegen import ROOT
from codegen.environments import bare_python, install_hookonce, packages_of, pip_install
from codegen.tools import digest, from_conda_forge, once, output_of

NODE_MAJOR = 24
AGENT_PYTHONS = ((3, 11), (3, 12))


@dataclass(frozen=True)
class Installed:
    version: str
    search_path: list[Path]
    folders: list[Path]
    """What the sandbox must see."""
    own_cache: Path
    """Kept as ~/.cache between runs: Copilot unpacks itself there."""


@functools.cache
def node_prefix() -> Path:
    node = shutil.which("node")
    if node and int(output_of(node, "--version")[1:].split(".")[0]) >= NODE_MAJOR:
        return Path(output_of(node, "-p", "process.execPath")).parent.parent
    return from_conda_forge(f"nodejs={NODE_MAJOR}")


@functools.cache
def install(package: str, version: str, oldest_python: tuple[int, int] = (3, 0)) -> Installed:
    """`version` may be `latest`."""
    registry, name = package.split(":")
    return _from_npm(name, version) if registry == "npm" else _from_pypi(name, version, oldest_python)


def _from_npm(name: str, version: str) -> Installed:
    tools = [node_prefix() / "bin"]
    if version == "latest":
        version = output_of("npm", "view", name, "version", search_path=tools)
    command = ["npm", "install", "--ignore-scripts", f"{name}@{version}", "--prefix"]
    label = f"{name.split('/')[-1]}-{version}"
    folder = once(label, lambda folder: output_of(*command, folder, search_path=tools))
    # Where a launcher needs an install script, the program itself is in the package for this platform.
    native = sorted([*folder.glob(f"node_modules/{name}-linux-*64"), *folder.glob("node_modules/*-linux-*64/bin")])
    search_path = [*native, folder / "node_modules" / ".bin", folder / "node_modules" / name / "bin", *tools]
    return Installed(version, search_path, [folder, node_prefix()], once(f"{label}-cache", Path.mkdir))


def _from_pypi(requirement: str, version: str, oldest_python: tuple[int, int]) -> Installed:
    is_usable = sys.version_info[:2] in AGENT_PYTHONS and sys.version_info >= oldest_python
    prefix = Path(sys.base_prefix) if is_usable else from_conda_forge("python=3.12")
    python = Path(sys.executable) if is_usable else prefix / "bin" / "python"
    name = requirement.split("[")[0]
    if version == "latest":
        report = ["install", "--quiet", "--dry-run", "--no-deps", "--ignore-installed", "--report", "-", name]
        version = json.loads(output_of(python, "-m", "pip", *report))["install"][0]["metadata"]["version"]

    def build(folder: Path) -> None:
        output_of(python, "-m", "venv", folder)
        output_of(folder / "bin" / "python", "-m", "pip", "install", f"{requirement}=={version}")

    label = f"{name}-{version}-{digest(str(prefix).encode())}"
    folder = once(label, build)
    return Installed(version, [folder / "bin"], [folder, prefix], once(f"{label}-cache", Path.mkdir))


@functools.cache
def probe_environment() -> Path:
    """A Python that has the checkout's hookonce, installed as its wheel."""
    shipped = [path for path in ROOT.glob("src/**/*") if path.is_file() and path.suffix != ".pyc"]
    sources = [*sorted(shipped), ROOT / "pyproject.toml"]
    name = digest(sys.base_prefix.encode() + b"".join(path.read_bytes() for path in sources))

    def build(folder: Path) -> None:
        python = bare_python(folder)
        shutil.copytree(_dependencies(), packages_of(python), copy_function=os.link, dirs_exist_ok=True)
        install_hookonce(python, ROOT)

    return once(f"probe-{name}", build)


def _dependencies() -> Path:
    """Kept apart, because they change less often than the checkout."""
    required = tomli.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    name = digest(" ".join([sys.base_prefix, *required]).encode())
    return once(f"dependencies-{name}", lambda folder: pip_install(folder, *required))
