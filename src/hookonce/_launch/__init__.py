"""Starting the agents that load no hooks and no plugins, with their bridge around them."""

from __future__ import annotations

from hookonce._generated.catalog import AGENTS
from hookonce._launch import aider, continue_cli
from hookonce._launch.process import Launcher, LaunchError
from hookonce._process.lookup import which

LAUNCHERS: dict[str, Launcher] = {"aider": aider, "continue": continue_cli}


def program_of(agent_id: str) -> str:
    agent = AGENTS[agent_id]
    program = which(agent.config.program or "")
    if program is None:
        raise LaunchError(f"{agent.name} is not installed: `{agent.config.program}` is not on PATH.")
    return program


def misfit(agent_id: str) -> str | None:
    """Why hooks cannot be applied to the agent on PATH, if so."""
    try:
        LAUNCHERS[agent_id].check_fit(program_of(agent_id))
    except LaunchError as error:
        return str(error)
    return None
