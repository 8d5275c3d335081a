"""One run of a real agent: a throwaway HOME and project, a cleared environment, and no network but loopback."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from codegen import ROOT
from codegen.tools import program
from live.agent import HOME, PROJECT, PYTHON, Json, Launch
from live.install import Installed, probe_environment
from live.scenarios import PROJECT_FILES

SYSTEM_FILES = ["/etc/passwd", "/etc/group", "/etc/hosts", "/etc/alternatives", "/etc/ssl", "/etc/ld.so.cache"]
SANDBOX_SECONDS = 300
START = "import sys; sys.path.append('/opt/suite'); from live.inside.main import main; main()"


@dataclass(frozen=True)
class Outcome:
    """What can be seen after a run."""

    folder: Path
    exit_code: int | None
    """None if the agent hung."""
    requests: list[Json]
    notes: list[Json]
    """The probe's, in order: `event`, `env`, and what was `applied` if it answered."""
    output: str

    def made(self, name: str) -> bool:
        return (self.folder / "home/project" / name).exists()

    def text_of(self, name: str) -> str:
        return (self.folder / "home/project" / name).read_text()

    def sent(self, conversation: str = "main") -> list[str]:
        return [request["text"] for request in self.requests if request["conversation"] == conversation]

    def model_saw(self, text: str) -> bool:
        return any(text in request["text"] for request in self.requests)

    def events(self, name: str | None = None) -> list[Json]:
        return [note["event"] for note in self.notes if name in (None, note["event"]["event"])]

    def __repr__(self) -> str:
        return f"<the run in {self.folder}>"


def run_sandboxed(folder: Path, installed: Installed, launch: Launch, exchange: dict[str, Json]) -> Outcome:
    """`exchange` has the files that the processes inside read: job.json, and the probe's plans."""
    write_files(folder / "home/project", PROJECT_FILES)
    write_files(folder / "home", launch.files)
    write_files(folder / "exchange", exchange)
    command = [str(program("bwrap")), *_isolation(folder, installed, launch), PYTHON, "-B", "-c", START]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=SANDBOX_SECONDS)
    if done.returncode != 0:
        raise RuntimeError(f"The sandbox failed: {done.stderr}")
    return outcome_in(folder)


def write_files(folder: Path, files: Mapping[str, Json | str]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def outcome_in(folder: Path) -> Outcome:
    result = json.loads((folder / "exchange/result.json").read_bytes())
    notes = [json.loads(path.read_bytes()) for path in sorted(folder.glob("exchange/event-*.json"))]
    output = (folder / "exchange/output.txt").read_text(errors="replace")
    return Outcome(folder, result["exit_code"], result["requests"], notes, output)


def sandbox_environment(installed: Installed, launch: Launch) -> dict[str, str]:
    search_path = os.pathsep.join([*map(str, installed.search_path), "/usr/bin", "/bin"])
    return {"HOME": HOME, "PATH": search_path, "SHELL": "/bin/bash", "LANG": "C.UTF-8", **launch.env}


def _isolation(folder: Path, installed: Installed, launch: Launch) -> list[str]:
    options = ["--unshare-net", "--unshare-pid", "--die-with-parent", "--new-session", "--clearenv"]
    # /usr/local is where this machine's own agents would be.
    options += ["--ro-bind", "/usr", "/usr", "--tmpfs", "/usr/local", "--proc", "/proc", "--dev", "/dev"]
    options += [
        "--tmpfs",
        "/tmp",
        "--bind",
        str(folder / "home"),
        HOME,
        "--bind",
        str(folder / "exchange"),
        "/exchange",
    ]
    options += ["--bind", str(installed.own_cache), f"{HOME}/.cache", "--chdir", PROJECT]
    for name in ("bin", "sbin", "lib", "lib64"):
        options += ["--symlink", f"usr/{name}", f"/{name}"]
    for path in [*SYSTEM_FILES, sys.base_prefix, *map(str, installed.folders)]:
        options += ["--ro-bind-try", path, path] if path != "/usr" else []
    options += ["--ro-bind", str(probe_environment()), "/opt/probe"]
    for name in ("live", "examples"):
        options += ["--ro-bind", str(ROOT / name), f"/opt/suite/{name}"]
    for name, value in sandbox_environment(installed, launch).items():
        options += ["--setenv", name, value]
    return options
