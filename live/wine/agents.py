"""Running an agent's Windows build. Its flags, settings and scripted model are those of its run on Linux."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codegen import ROOT
from live import agent as linux
from live.agent import Json, Setting, call, recipe_of
from live.agents import all_agents
from live.runner import dialects
from live.sandbox import SANDBOX_SECONDS, START, Outcome, outcome_in, write_files
from live.wine.programs import npm_folder
from live.wine.sandbox import HOME, PYTHON, SUITE, Job, run_in_wine

PACKAGES = "C:/agent/node_modules"


@dataclass(frozen=True)
class WindowsBuild:
    command: list[str]
    shell: Callable[[str], Json] | None = None
    """The model's call that runs a command, if it differs from Linux's."""
    files: Mapping[str, str] = field(default_factory=dict)
    env: Mapping[str, str] = field(default_factory=dict)


BUILDS = {
    "claude-code": WindowsBuild(
        [f"{PACKAGES}/@anthropic-ai/claude-code-win32-x64/claude.exe"],
        lambda command: call("PowerShell", {"command": command}),
    ),
    "codex": WindowsBuild(
        [f"{PACKAGES}/@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin/codex.exe"],
        files={".codex/installation_id": "00000000-0000-4000-8000-000000000000"},  # it cannot lock a new one in Wine
    ),
    "gemini-cli": WindowsBuild(["node", f"{PACKAGES}/@google/gemini-cli/bundle/gemini.js"]),
    "qwen-code": WindowsBuild(["node", f"{PACKAGES}/@qwen-code/qwen-code/cli-entry.js"]),
    "copilot": WindowsBuild(
        ["node", f"{PACKAGES}/@github/copilot/index.js"],
        lambda command: call("powershell", {"command": command, "description": "Run it"}),
        env={"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true"},
    ),
}


def shell_call(agent: str, command: str) -> Json:
    own = BUILDS[agent].shell
    return own(command) if own else all_agents()[agent].shell(command, "open")


def run_agent(
    agent: str,
    folder: Path,
    calls: Sequence[Json],
    cwd: str,
    setup: Sequence[list[str]] = (),
    readable: Mapping[str, Path] = {},
) -> Outcome:
    """`folder/home` is its home, and `cwd` is from there."""
    recipe, build = all_agents()[agent], BUILDS[agent]
    launch = recipe.launch(Setting([], [], "open", "shell"))
    start = f"{HOME}/{cwd}".replace("\\", "/")

    def moved(text: str) -> str:
        text = text.replace(linux.PROJECT, start).replace(linux.HOME, HOME.replace("\\", "/"))
        return text.replace(linux.PYTHON, PYTHON.replace("\\", "/")).replace("/opt/suite", "C:/opt/suite")

    files = {name: moved(each if isinstance(each, str) else json.dumps(each)) for name, each in launch.files.items()}
    commands = [[*build.command, *map(moved, words[1:])] for words in launch.commands]
    script = {"main": list(calls), "side": launch.side_replies}
    job = {
        "commands": [*setup, *commands],
        "script": script,
        "side_mark": recipe_of(agent).side_mark,
        "offers_tools": True,
    }
    write_files(folder / "home", {**files, **build.files})
    write_files(folder / "exchange", {"job.json": job})
    package = npm_folder(recipe.package.removeprefix("npm:"), str(dialects()[agent][1].wine))
    env = {**{name: moved(value) for name, value in launch.env.items()}, **build.env}
    folders = {r"C:\agent": package, rf"{SUITE}\hookonce": ROOT / "src/hookonce"}  # the model is the package's
    inside = Job([PYTHON, "-B", "-c", moved(START)], start, env, {**folders, **readable})
    with (folder / "wine.txt").open("wb") as said:
        code = run_in_wine(folder, inside, SANDBOX_SECONDS, said.fileno())
    if code != 0:
        raise RuntimeError(f"The sandbox failed: {(folder / 'wine.txt').read_text(errors='replace')}")
    outcome = outcome_in(folder)
    if outcome.exit_code is None:
        raise subprocess.TimeoutExpired(agent, SANDBOX_SECONDS, outcome.output)
    return outcome
