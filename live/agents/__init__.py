"""One module for each agent that can be run. Each has `AGENTS`, with an entry for each of its dialects."""

from __future__ import annotations

import importlib
import pkgutil

from live.agent import Agent


def all_agents() -> dict[str, Agent]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {agent.dialect: agent for module in modules for agent in module.AGENTS}
