"""One Windows program under Wine: a throwaway drive and home, a cleared environment, and no network but loopback."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codegen import ROOT, BuildError
from codegen.tools import once, program
from live.wine.programs import DEBIAN_RELEASE, node_folder, powershell_folder, python_folder, wine_root

# Inside the sandbox. Programs lie where they do on Windows, in a folder with a space.
HOME = r"C:\users\dev"
PYTHON_FOLDER = r"C:\Program Files\Python"
PYTHON = rf"{PYTHON_FOLDER}\python.exe"
NODE_FOLDER, POWERSHELL_FOLDER = r"C:\Program Files\nodejs", r"C:\Program Files\PowerShell\7"
SUITE = r"C:\opt\suite"
SEARCH_PATH = [POWERSHELL_FOLDER, NODE_FOLDER, PYTHON_FOLDER, rf"{PYTHON_FOLDER}\Library\bin", r"C:\windows\system32"]
OLDEST_PYTHON = "3.9"

WINE, WINE_SERVER, PREFIX = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver64", "/wine"
# Wine's services would inherit the outputs of the first program, and keep them open.
START = f'{WINE_SERVER} -p; {WINE} cmd /c exit </dev/null >/dev/null 2>&1; {WINE} "$@"; {WINE_SERVER} -k'


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    cwd: str = HOME
    env: Mapping[str, str] = field(default_factory=dict)
    readable: Mapping[str, Path] = field(default_factory=dict)
    """This machine's folders, by their paths inside."""
    writable: Mapping[str, Path] = field(default_factory=dict)
    python: str = OLDEST_PYTHON


def run_in_wine(folder: Path, job: Job, seconds: float | None = None, output: int | None = None) -> int:
    """The command's exit code. `folder` gets its `home`, its `exchange` and the rest of its drive."""
    prefix = _prefix()
    shutil.copytree(prefix / "drive_c/users/dev", folder / "home", dirs_exist_ok=True)
    shutil.copytree(prefix, folder / "wine", symlinks=True, ignore=shutil.ignore_patterns("windows", "users"))
    (folder / "exchange").mkdir(exist_ok=True)
    env = {"PATH": ";".join(SEARCH_PATH), **job.env}
    (folder / "exchange/console.json").write_text(json.dumps({"command": job.command, "cwd": job.cwd, "env": env}))
    readable = {
        r"C:\windows": prefix / "drive_c/windows",
        PYTHON_FOLDER: python_folder(job.python),
        NODE_FOLDER: node_folder(),
        POWERSHELL_FOLDER: powershell_folder(),
        rf"{SUITE}\live": ROOT / "live",
        **job.readable,
    }
    writable = {HOME: folder / "home", r"C:\exchange": folder / "exchange", **job.writable}
    options = _isolation(folder / "wine")
    for kind, folders in (("--ro-bind", readable), ("--bind", writable)):
        for inside, outside in folders.items():
            options += [kind, str(outside), f"{PREFIX}/drive_c" + inside[2:].replace("\\", "/")]
    command = [*options, "/bin/sh", "-c", START, "sh", PYTHON, "-I", rf"{SUITE}\live\inside\console.py"]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=seconds)
    # Seen from Linux, a Windows process that failed can look like one that did not.
    code = folder / "exchange/exit-code"
    if not code.exists():
        raise BuildError(f"Wine did not run {job.command[0]} to its end, in {folder}.")
    return int(code.read_text())


def _prefix() -> Path:
    def boot(folder: Path) -> None:
        folder.mkdir()
        booting = f"WINEDLLOVERRIDES='mscoree=;mshtml=' {WINE} wineboot --init && {WINE_SERVER} --wait"
        subprocess.run([*_isolation(folder), "/bin/sh", "-c", booting], check=True, capture_output=True)
        (folder / ".update-timestamp").write_text("disable\n")

    return once(f"wine-{DEBIAN_RELEASE}-prefix", boot)


def _isolation(prefix: Path) -> list[str]:
    options = [str(program("bwrap")), "--unshare-net", "--unshare-pid", "--die-with-parent", "--new-session"]
    options += ["--ro-bind", str(wine_root() / "usr"), "/usr", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for name in ("bin", "lib", "lib64"):
        options += ["--symlink", f"usr/{name}", f"/{name}"]
    for path in ("/etc/passwd", "/etc/hosts", "/sys/devices/system/cpu"):
        options += ["--ro-bind", path, path]
    options += ["--ro-bind", str(wine_root() / "etc/fonts"), "/etc/fonts"]
    options += ["--bind", str(prefix), PREFIX, "--chdir", "/", "--clearenv"]
    env = {"WINEPREFIX": PREFIX, "WINEDEBUG": "-all", "USER": "dev", "HOME": "/tmp", "LANG": "C.UTF-8"}
    for name, value in env.items():
        options += ["--setenv", name, value]
    return options
