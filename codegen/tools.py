"""Programs that the build and the suites need, kept in a cache outside the checkout."""

from __future__ import annotations

import functools
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from codegen import BuildError

CACHE = Path(os.environ.get("HOOKONCE_CACHE") or Path.home() / ".cache" / "hookonce").resolve()
# Where a program comes from when it is not on PATH: its conda-forge package, and its folder in there.
SOURCES = {
    "cargo": ("rust", "bin"),
    "go": ("go-nocgo", "bin"),
    "node": ("nodejs=24", "bin"),
    "npm": ("nodejs=24", "bin"),
    "bun": ("bun", "bin"),
    "deno": ("deno", "bin"),
    "dotnet": ("dotnet-sdk=10", "lib/dotnet"),
    "jq": ("jq", "bin"),
    "pwsh": ("powershell", "bin"),
    "time": ("time", "bin"),
    "uv": ("uv", "bin"),
    "bwrap": ("bubblewrap", "bin"),
}
QUIET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "MSBUILDDISABLENODEREUSE": "1"}


def output_of(
    *command: str | Path, search_path: Sequence[Path] = (), cwd: Path | None = None, env: Mapping[str, str] = {}
) -> str:
    path = os.pathsep.join([*map(str, search_path), os.environ["PATH"]])
    words = list(map(str, command))
    variables = {**os.environ, **QUIET, **env, "PATH": path}
    done = subprocess.run(words, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        raise BuildError(f"{' '.join(words)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout.strip()


def once(name: str, build: Callable[[Path], object]) -> Path:
    """A folder of the cache, built by whichever process comes first."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            (folder / ".complete").touch()
    return folder


def from_conda_forge(*packages: str) -> Path:
    def create(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise BuildError(f"This needs {' and '.join(packages)}. With micromamba on PATH it is fetched for you.")
        output_of("micromamba", "create", "--yes", "--override-channels", "-c", "conda-forge", "-p", folder, *packages)

    return once(packages[0].replace("=", "-"), create)


@functools.cache
def program(name: str) -> Path:
    package, folder = SOURCES[name]
    is_namesake = name == "time" and sys.platform == "darwin"  # not GNU's
    if not is_namesake and (found := shutil.which(name)):
        return Path(found)
    prefix = from_conda_forge(package)
    # On Windows it has a suffix, and lies in one of the last two.
    places = os.pathsep.join(str(prefix / each) for each in (folder, "", "Library/bin"))
    return Path(shutil.which(name, path=places) or prefix / folder / name)


def run_tool(name: str, *arguments: str | Path, cwd: Path, env: Mapping[str, str] = {}) -> str:
    # The .NET project builds its native library with cargo.
    needed = [name, "cargo"] if name == "dotnet" else [name]
    return output_of(program(name), *arguments, search_path=[program(each).parent for each in needed], cwd=cwd, env=env)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
