"""The support table: what an installed hook can do under each agent."""

from __future__ import annotations

from typing import Any

from hookonce._core.dialect import load_dialect
from hookonce._core.offers import PORTABLE_ACTIONS
from hookonce._generated.catalog import EVENTS, Agent
from hookonce._generated.tables import ROUTES
from hookonce._install.conditions import is_conditional
from hookonce._install.places import found_at, user_scope
from hookonce._install.selection import answers_at, native_events


def support_of(agent: Agent) -> dict[str, Any]:
    table = load_dialect(agent.dialect)
    events: dict[str, dict[str, list[str]]] = {}
    for event in EVENTS:
        if natives := native_events(agent, [event]):
            heard = {action for native in natives for action in answers_at(agent, native, event)}
            answers = [action for action in PORTABLE_ACTIONS if action in heard and action != "approve"]
            some = [each for each in answers if all(is_conditional(table, name, event, each) for name in natives)]
            events[event] = {"native": list(natives), "answers": answers, "onlyForSomeCalls": some}
    return {
        "agent": agent.id,
        "name": agent.name,
        "found": found_at(agent) is not None,
        "through": "hooks" if agent.bridge is None else "launcher" if agent.bridge.launched else "plugin",
        "scopes": ["project"] * ("lacks_project_hooks" not in ROUTES[agent.id])
        + ["user"] * bool(user_scope().agent_folder(agent)),
        "evidence": agent.evidence,
        "version": agent.tested_version,
        "events": events,
        "quirks": [*agent.config.notes, *agent.quirks],
    }
