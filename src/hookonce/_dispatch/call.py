"""How the dispatcher is called, and how it calls another: `SCOPE FOLDER AGENT EVENT SECONDS [OPTION]...`."""

from __future__ import annotations

import os
import sys

from hookonce._generated.tables import ROUTES
from hookonce._project import own_folder_of

# Added to its exit code. A launcher takes any other for a Python that could not run it, whatever that meant by it.
ANSWERED = 100
ENTRY_SECONDS = 3600
LONGEST_MARGIN = 2
PROBE_VARIABLE = "HOOKONCE_PROBE"
DISPATCHING = "from hookonce._dispatch import main; main()"


class Call:
    """Its options are for hookonce's own use:

    --alone         leave the other scopes out, and the log, grants and pauses: it is a trial, or another dispatcher's
    --overruled     all the same, heed pauses
    --grant=KEY     and this grant
    --guards        run only the guards
    --launched      the user's file need not exist, nor name the agent
    --probe         see that each hook starts, whatever the event
    --project=ROOT  run that project's file too, as trusted
    --list=PATH     run the hooks of a bridge's list of version 1 too
    """

    def __init__(self, words: list[str], runtime: str | None) -> None:
        # A plain `sh` gives no arguments to a file that it sources.
        scope, folder, agent, event, seconds = [*words, "", "", ""][:5]
        self.is_managed = scope == "managed"
        self.is_users = scope == "user" or self.is_managed
        """Its hooks are for every project."""
        self.folder = os.path.abspath(folder)
        self.agent = agent if agent in ROUTES else ""
        self.event = event
        """What the entry is for. The payload decides, if it can be read."""
        self.limit = float(seconds or ENTRY_SECONDS)
        self.runtime = runtime
        """Where hookonce is imported from, unless it is installed."""
        self._options = words[5:]

    @property
    def seconds(self) -> float:
        """The agent's limit, less what starting and answering may take on a busy machine."""
        return self.limit - min(self.limit / 10, LONGEST_MARGIN)

    @property
    def own_folder(self) -> str:
        """Of its launchers."""
        return own_folder_of(self.folder, self.is_users)

    def has(self, option: str) -> bool:
        return option in self._options

    def values(self, option: str) -> list[str]:
        return [word.partition("=")[2] for word in self._options if word.startswith(option + "=")]


def launcher_command(folder: str) -> list[str]:
    """For the launcher in this folder. It needs no run bit."""
    if sys.platform == "win32":
        return [os.path.join(folder, "run.cmd")]
    return ["/bin/sh", os.path.join(folder, "run")]


def python_command(statement: str) -> list[str]:
    """Runs the statement in this Python, with this hookonce, and with no import from the current folder."""
    from importlib.util import find_spec

    # A runtime has its TOML reader inside, and an installed hookonce may have it in another folder.
    origins = [spec.origin for spec in map(find_spec, ["hookonce", "tomli"]) if spec and spec.origin]
    folders = [os.path.dirname(os.path.dirname(origin)) for origin in origins]
    return [sys.executable, "-I", "-S", "-c", f"import sys; sys.path += {folders!a}; {statement}"]
