"""What a launcher is, and handing this process over to the agent."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn, Protocol

from hookonce._bridges import start
from hookonce._bridges.starter import Dispatcher
from hookonce._process.windows_commands import command_line


class LaunchError(Exception):
    """Why the agent is not started, for the person."""


@dataclass(frozen=True)
class Start:
    command: list[str]
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to ours."""


class Launcher(Protocol):
    UNGUARDED: str
    """What no hook sees, even so."""

    def check_fit(self, program: str) -> None: ...

    def prepare(self, program: str, dispatcher: Dispatcher, arguments: list[str]) -> Start:
        """Either this or the started bridge checks the fit."""


def bridge_command(python: list[str], module: str, **settings: object) -> list[str]:
    return [*python, start.__file__, module, json.dumps(settings)]


def become(agent: Start) -> NoReturn:
    """Its streams, signals and exit code are then the agent's own."""
    env = {**os.environ, **agent.env}
    try:
        if sys.platform == "win32":  # There, exec returns to the shell at once.
            line, needed = command_line(agent.command, env, None)
            # Only the words of the line. The agent's own commands must find programs as they do without us.
            env.update({name: value for name, value in needed.items() if f"%{name}%" in line})
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call(line, env=env))
        # Python ignores these, and the agent would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execve(agent.command[0], agent.command, env)
    except OSError as error:
        raise LaunchError(f"Cannot start {agent.command[0]}: {error.strerror}.") from None
