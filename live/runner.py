"""Putting a run together from an agent, a tool call and what the hook is to answer."""

from __future__ import annotations

import copy
import functools
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from codegen import ROOT, data
from codegen.claims import Claim, claims_of
from codegen.model import Dialect
from codegen.tables import dialect_tables
from live.agent import PROJECT, PYTHON, Agent, Json, Permissions, Setting, recipe_of
from live.install import Installed, install
from live.sandbox import Outcome, run_sandboxed
from live.scenarios import AWAIT_MARKER, BACKGROUND_KINDS, COMMAND, FAILING_COMMAND, RISKY_COMMAND, SUBAGENT_RESULT

PROBE = f"{PYTHON} /opt/suite/live/inside/probe.py"


@functools.cache
def dialects() -> dict[str, tuple[str, Dialect]]:
    """Each dialect's caller and data."""
    return {dialect.id: (caller, dialect) for caller, dialect in data.load(ROOT).dialects()}


@functools.cache
def claims() -> list[Claim]:
    """Every claim about a dialect that is marked `run`."""
    tables = dialect_tables(data.load(ROOT))
    run = [dialect for _, dialect in dialects().values() if dialect.evidence == "run"]
    return [claim for dialect in run for claim in claims_of(dialect, tables[dialect.id])]


def step(answer: object, **on: object) -> Json:
    """Has the probe give this answer to events with these fields."""
    return {"on": on, "answer": answer}


class Runner:
    def __init__(self, agent: Agent, scratch: Path, is_latest: bool = False) -> None:
        self.agent = agent
        self.caller, self.dialect = dialects()[agent.dialect]
        version = "latest" if is_latest else str(self.dialect.version)
        self.installed: Installed = install(agent.package, version, agent.oldest_python)
        self._scratch = scratch
        self._baselines: dict[tuple[str, Permissions, bool], Outcome] = {}

    def seeing(self, *folders: Path, search_path: Sequence[Path] = ()) -> Runner:
        """The same, with more programs in its sandbox."""
        own, installed = copy.copy(self), self.installed
        own.installed = replace(
            installed, folders=[*installed.folders, *folders], search_path=[*installed.search_path, *search_path]
        )
        return own

    def control(self, tool: str = "shell", permissions: Permissions = "open") -> Outcome:
        """The run with no hook."""
        return self._baseline(tool, permissions, False)

    def watched(self, tool: str = "shell", permissions: Permissions = "open") -> Outcome:
        """The run with a hook that approves every event."""
        return self._baseline(tool, permissions, True)

    def _baseline(self, tool: str, permissions: Permissions, has_hook: bool) -> Outcome:
        key = (tool, permissions, has_hook)
        if key not in self._baselines:
            self._baselines[key] = self.run(tool=tool, permissions=permissions, hooks=None if has_hook else [])
        return self._baselines[key]

    def run(
        self,
        *steps: Json,
        tool: str = "shell",
        permissions: Permissions = "open",
        on_error: str = "approve",
        hooks: list[str] | None = None,
        command: str | None = None,
        rival: Json | None = None,
        folders: Sequence[Path] = (),
        setup: Sequence[list[str]] = (),
        files: Mapping[str, str] = {},
        start_in: str = "",
    ) -> Outcome:
        """`steps` are the probe's plan, and `rival` is one for a second hook. `hooks` replaces the probe,
        and `folders` are what those need to see. `setup` are commands that run first, such as `hookonce_install`,
        and `files` are by path from HOME. `start_in` is the agent's folder, from the project.
        """
        if hooks is None:
            hooks = [PROBE, f"{PROBE} rival.json"] if rival else [PROBE]
        events = [name for name in self.dialect.events if name not in self.agent.unregistered]
        launch = self.agent.launch(Setting(hooks, events, permissions, tool))
        # As a shell's cd would: OpenCode takes its folder from PWD.
        cd = ["env", "-C", start_in, f"PWD={PROJECT}/{start_in}"] if start_in else []
        commands = [[*cd, *each] for each in launch.commands]
        launch = replace(launch, commands=[*setup, *commands], files={**launch.files, **files})
        script = {
            "main": self._calls(tool, permissions, command),
            "subagent": [self.agent.shell(COMMAND, "open"), self.agent.subagent_end or {"text": SUBAGENT_RESULT}],
            "side": launch.side_replies,
        }
        recipe = recipe_of(self.caller)
        model = {"script": script, "side_mark": recipe.side_mark, "offers_tools": recipe.offers_tools}
        exchange: dict[str, Json] = {
            "job.json": {"commands": launch.commands, "waits_for_hooks": "patience" in self.agent.lacks, **model},
            "plan.json": {"on_error": on_error, "steps": steps},
            "rival.json": {"on_error": on_error, "steps": [rival]},
        }
        folder = Path(tempfile.mkdtemp(prefix=f"{self.agent.dialect}-{tool}-", dir=self._scratch))
        installed = replace(self.installed, folders=[*self.installed.folders, *folders])
        outcome = run_sandboxed(folder, installed, launch, exchange)
        if outcome.exit_code is None:
            raise TimeoutError(f"{self.agent.dialect} hung in {outcome}:\n{outcome.output[-2000:]}")
        return outcome

    def _calls(self, tool: str, permissions: Permissions, command: str | None) -> list[Json]:
        if tool in self.agent.calls:
            return self.agent.calls[tool] + [AWAIT_MARKER] * (tool in BACKGROUND_KINDS)
        usual = FAILING_COMMAND if tool == "failing-shell" else COMMAND if permissions == "open" else RISKY_COMMAND
        return [self.agent.shell(command or usual, permissions)]
