"""Installing the agents and their tools outside the checkout. A failure here is an error, never a skip."""

from __future__ import annotations

import fcntl
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from codegen import ROOT

CACHE = Path(os.environ.get("HOOKONCE_LIVE_CACHE") or Path.home() / ".cache" / "hookonce-live").resolve()
NODE_MAJOR = 24
AGENT_PYTHONS = ((3, 11), (3, 12), (3, 13))


class InstallError(Exception):
    pass


@dataclass(frozen=True)
class Installed:
    version: str
    search_path: list[Path]
    folders: list[Path]
    """What the sandbox must see."""
    own_cache: Path
    """Kept as ~/.cache between runs: Copilot unpacks itself there."""


def output_of(*command: str | Path, search_path: list[Path] | None = None) -> str:
    path = os.pathsep.join([*map(str, search_path or []), os.environ["PATH"]])
    done = subprocess.run(list(map(str, command)), env={**os.environ, "PATH": path}, capture_output=True, text=True)
    if done.returncode != 0:
        raise InstallError(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout.strip()


def once(name: str, build: Callable[[Path], object]) -> Path:
    """A folder of the cache, built by whichever worker comes first."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            (folder / ".complete").touch()
    return folder


def from_conda_forge(package: str) -> Path:
    if not shutil.which("micromamba"):
        raise InstallError(f"The live suite needs {package}. Install it, or micromamba to have it fetched.")
    create = ["micromamba", "create", "--yes", "--override-channels", "-c", "conda-forge", "--prefix"]
    return once(package.replace("=", "-"), lambda folder: output_of(*create, folder, package))


@functools.cache
def bubblewrap() -> Path:
    return Path(shutil.which("bwrap") or from_conda_forge("bubblewrap") / "bin" / "bwrap")


@functools.cache
def node_prefix() -> Path:
    node = shutil.which("node")
    if node and int(output_of(node, "--version")[1:].split(".")[0]) >= NODE_MAJOR:
        return Path(output_of(node, "-p", "process.execPath")).parent.parent
    return from_conda_forge(f"nodejs={NODE_MAJOR}")


@functools.cache
def install(package: str, version: str) -> Installed:
    """`version` may be `latest`."""
    registry, name = package.split(":")
    return {"npm": _from_npm, "pypi": _from_pypi}[registry](name, version)


def _from_npm(name: str, version: str) -> Installed:
    tools = [node_prefix() / "bin"]
    if version == "latest":
        version = output_of("npm", "view", name, "version", search_path=tools)
    command = ["npm", "install", "--ignore-scripts", f"{name}@{version}", "--prefix"]
    label = f"{name.split('/')[-1]}-{version}"
    folder = once(label, lambda folder: output_of(*command, folder, search_path=tools))
    # Where a launcher needs an install script, the program itself is in the package for this platform.
    native = sorted(folder.glob(f"node_modules/{name}-linux-*64"))
    search_path = [*native, folder / "node_modules" / ".bin", *tools]
    return Installed(version, search_path, [folder, node_prefix()], once(f"{label}-cache", Path.mkdir))


def _from_pypi(requirement: str, version: str) -> Installed:
    is_usable = sys.version_info[:2] in AGENT_PYTHONS
    prefix = Path(sys.base_prefix) if is_usable else from_conda_forge("python=3.12")
    python = Path(sys.executable) if is_usable else prefix / "bin" / "python"
    name = requirement.split("[")[0]
    if version == "latest":
        report = ["install", "--quiet", "--dry-run", "--no-deps", "--ignore-installed", "--report", "-", name]
        version = json.loads(output_of(python, "-m", "pip", *report))["install"][0]["metadata"]["version"]

    def build(folder: Path) -> None:
        output_of(python, "-m", "venv", folder)
        output_of(folder / "bin" / "python", "-m", "pip", "install", f"{requirement}=={version}")

    label = f"{name}-{version}-{_digest(str(prefix).encode())}"
    folder = once(label, build)
    return Installed(version, [folder / "bin"], [folder, prefix], once(f"{label}-cache", Path.mkdir))


@functools.cache
def probe_environment() -> Path:
    """A Python that has the checkout's hookonce, installed as its wheel."""
    sources = [*sorted(ROOT.glob("src/**/*.py")), ROOT / "codegen" / "link.py"]
    digest = _digest(sys.base_prefix.encode() + b"".join(path.read_bytes() for path in sources))

    def build(folder: Path) -> None:
        venv.create(folder, symlinks=True)
        packages = sysconfig.get_path("purelib", "posix_prefix", {"base": str(folder)})
        output_of(sys.executable, "-m", "pip", "install", "--no-build-isolation", "--target", packages, ROOT)

    return once(f"probe-{digest}", build)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
