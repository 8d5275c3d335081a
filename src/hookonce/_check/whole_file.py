"""Trying all of a hookonce.toml: through its launcher, so with the Python and the runtime that an agent would get."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

from hookonce import HookEvent
from hookonce._check.process import Output, run_hook
from hookonce._dispatch.call import ANSWERED, DISPATCHING, launcher_command, python_command
from hookonce._project import FILE_NAME, SetupError, load_hooks, own_folder_of, project_around, user_folder

START_SECONDS = 5


def file_named_by(words: Sequence[str], cwd: Path) -> Path | None:
    """None if the words are a command. With no words: the project's file, or else the user's."""
    if words:
        return Path(words[0]).absolute() if len(words) == 1 and Path(words[0]).name == FILE_NAME else None
    for folder in (project_around(str(cwd)), project_around("."), user_folder()):
        if folder is not None and Path(folder, FILE_NAME).exists():
            return Path(folder, FILE_NAME)
    raise ValueError(f"There is no {FILE_NAME} here. Run `hookonce init`, or name a hook.")


class WholeFile:
    def __init__(self, path: Path) -> None:
        """Raises ValueError if it cannot be used."""
        self._path, self._is_users = path, path.parent == Path(user_folder())
        try:
            file = load_hooks(str(path.parent), self._is_users)
        except SetupError as error:
            raise ValueError(str(error)) from None
        if file is None:
            raise ValueError(f"There is no file {path}.")
        self._agents = file.agents

    def agents_among(self, wanted: Sequence[str] | None) -> tuple[str, ...]:
        for agent in wanted or []:
            if agent not in self._agents:
                raise ValueError(f"{agent} runs none of the hooks: it is not among the `agents` of {self._path}.")
        if not self._agents:
            raise ValueError(f"{self._path} names no agents.")
        return tuple(wanted or self._agents)

    def run(self, event: HookEvent, stdin: bytes, cwd: str, env: Mapping[str, str], seconds: int) -> Output:
        folder = self._path.parent
        launcher = launcher_command(own_folder_of(str(folder), self._is_users))
        words = [event.caller, event.event, str(seconds), "--alone"]
        if Path(launcher[-1]).exists():
            output = run_hook([*launcher, *words], stdin, cwd, env, seconds + START_SECONDS)
            failure = {"error": output.stderr.strip().removeprefix("hookonce: ") or "the launcher gave no answer"}
            return dataclasses.replace(output, trace=output.trace or failure)
        argv = [*python_command(DISPATCHING), "user" if self._is_users else "project", str(folder), *words]
        output = run_hook(argv, stdin, cwd, env, seconds + START_SECONDS)
        has_answered = output.exit_code is not None and output.exit_code - ANSWERED in range(4)
        return dataclasses.replace(output, exit_code=(output.exit_code or 0) - ANSWERED) if has_answered else output
