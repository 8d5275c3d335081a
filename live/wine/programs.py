"""Fetching Wine and the Windows builds of what the suites need. Nothing here needs root."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from codegen import BuildError
from codegen.tools import from_conda_forge, once, output_of
from live.install import node_prefix

DEBIAN_RELEASE = "trixie"  # it has Wine 10
POWERSHELL, NODE = "7.5", "22"
WINE_DLLS = "usr/lib/x86_64-linux-gnu/wine/x86_64-windows"
BUILTIN_MARK, BUILTIN_MARK_AT = b"Wine builtin DLL".ljust(32, b"\0"), 64


def wine_root() -> Path:
    """Debian's Wine with all that it needs, unpacked. The sandbox takes its `usr` for its own."""

    def unpack(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            tools = _from_apt(Path(scratch), "mmdebstrap", "debian-archive-keyring")
            keyring = f"--keyring={tools}/usr/share/keyrings/debian-archive-keyring.gpg"
            options = ["--mode=chrootless", "--variant=extract", "--include=wine64,dash,libc-bin", keyring]
            output_of(tools / "usr/bin/mmdebstrap", *options, DEBIAN_RELEASE, folder)
        # The package's own script would do this.
        zlib = bytearray((folder / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
        zlib[BUILTIN_MARK_AT : BUILTIN_MARK_AT + len(BUILTIN_MARK)] = BUILTIN_MARK
        (folder / WINE_DLLS / "zlib1.dll").write_bytes(zlib)

    return once(f"wine-{DEBIAN_RELEASE}", unpack)


def _from_apt(folder: Path, *packages: str) -> Path:
    if not shutil.which("apt-get"):
        raise BuildError("Wine is fetched with apt, so this needs Debian or Ubuntu.")
    (folder / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}/cache"]
    output_of(*apt, "--allow-releaseinfo-change", "update")
    output_of(*apt, "download", *packages, cwd=folder)
    for package in folder.glob("*.deb"):
        output_of("dpkg", "--extract", package, folder / "unpacked")
    return folder / "unpacked"


def python_folder(version: str) -> Path:
    def tidy(folder: Path) -> None:
        # micromamba on Linux puts pure packages in a `lib`, which hides Python's `Lib`.
        for packages in folder.glob("lib/python*/site-packages"):
            shutil.copytree(packages, folder / "Lib/site-packages", dirs_exist_ok=True)
        shutil.rmtree(folder / "lib", ignore_errors=True)
        precompile(folder / "Lib", version)

    return _for_windows(f"python={version}", tidy)


def precompile(folder: Path, version: str) -> None:
    """The sandbox cannot write there, and would compile each module at every start."""
    python = from_conda_forge(f"python={version}") / "bin/python"
    options = ["-qq", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-x", "/(tests?|lib2to3)/"]
    output_of(python, "-m", "compileall", *options, folder)


def node_folder() -> Path:
    return _for_windows(f"nodejs={NODE}")


def powershell_folder() -> Path:
    def with_both_names(folder: Path) -> None:
        # Wine's own powershell.exe runs nothing, and exits with 0.
        program = next(folder.rglob("pwsh.exe"))
        shutil.copy(program, program.with_name("powershell.exe"))

    return next(_for_windows(f"powershell={POWERSHELL}", with_both_names).rglob("pwsh.exe")).parent


def _for_windows(package: str, finish: Callable[[Path], None] | None = None) -> Path:
    def create(folder: Path) -> None:
        options = ["--yes", "--platform", "win-64", "--override-channels", "-c", "conda-forge", "--always-copy"]
        output_of("micromamba", "create", *options, "-p", folder, package)
        if finish:
            finish(folder)

    return once(f"windows-{package.replace('=', '-')}", create)


def npm_folder(name: str, version: str) -> Path:
    command = ["npm", "install", "--ignore-scripts", "--os=win32", "--cpu=x64", f"{name}@{version}", "--prefix"]
    tools = [node_prefix() / "bin"]
    return once(f"windows-{name.split('/')[-1]}-{version}", lambda to: output_of(*command, to, search_path=tools))
