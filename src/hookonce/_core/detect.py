"""Which dialect a payload is in.

Variables never overrule the payload: they are inherited when one agent runs inside another, and several
agents run the hooks that are registered for Claude Code.
"""

from __future__ import annotations

from hookonce._core.dialect import load_dialect, may_hide_a_gate, recognises
from hookonce._core.imitation import is_imitation
from hookonce._core.values import first_text, matches
from hookonce._generated.tables import (
    AGENT_DIALECTS,
    AGENT_VARIABLES,
    DIALECT_TABLES,
    FITS,
    NEED_A_HINT,
    RELABELS,
    SIGNS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

UNKNOWN = "unknown"


def detect(payload: Object, env: Object, caller: str | None) -> str:
    if caller is not None:
        own = AGENT_DIALECTS[caller]
        return signed_dialect(payload, own) or closest_dialect(payload, own)
    signed = signed_dialect(payload, list(DIALECT_TABLES))
    found = signed or inferred_dialect(payload, env)
    if is_imitation(payload, env, found, signed is not None):
        return UNKNOWN
    for rule in RELABELS:
        if found in rule["dialects"] and env.get(rule["variable"]) == rule["agent"]:
            return str(rule["dialect"])
    return found


def signed_dialect(payload: Object, allowed: list[str]) -> str | None:
    """The dialect that a sign proves. The build puts the strongest signs first."""
    for sign in SIGNS:
        if sign["dialect"] in allowed and matches(payload, sign["pattern"]):
            return str(sign["dialect"])
    return None


def inferred_dialect(payload: Object, env: Object) -> str:
    hinted = hinted_dialects(env)
    fitting = [
        dialect_id
        for dialect_id in FITS
        if (dialect_id in hinted or dialect_id not in NEED_A_HINT)
        and fit(payload, dialect_id) > 0
        and not may_hide_a_gate(payload, load_dialect(dialect_id))
    ]
    if any(dialect_id in fitting for dialect_id in hinted):
        return closest_dialect(payload, hinted)
    announced = [
        dialect_id for agent in announced_agents(env) for dialect_id in AGENT_DIALECTS[agent] if dialect_id in fitting
    ]
    # A guess must know the tool as well: under a wrong name, a guard would see no command.
    return closest_dialect(payload, announced or recognising(payload, hinted) or recognising(payload, fitting))


def hinted_dialects(env: Object) -> list[str]:
    hint = first_text({}, ["$HOOKONCE_CALLER", "$POLYHOOK_CALLER"], env)
    dialects: list[str] = AGENT_DIALECTS.get(hint or "", [])
    return dialects


def announced_agents(env: Object) -> list[str]:
    return [agent for agent, names in AGENT_VARIABLES.items() if any(env.get(name) for name in names)]


def recognising(payload: Object, dialect_ids: list[str]) -> list[str]:
    return [dialect_id for dialect_id in dialect_ids if recognises(payload, load_dialect(dialect_id))]


def fit(payload: Object, dialect_id: str) -> int:
    """The number of tests in the most exact of the dialect's shapes that the payload has."""
    return max([0] + [len(pattern) for pattern in FITS[dialect_id] if matches(payload, pattern)])


def closest_dialect(payload: Object, dialect_ids: list[str]) -> str:
    if len(dialect_ids) == 1:
        return dialect_ids[0]
    closest = UNKNOWN
    closest_fit = -1
    for dialect_id in recognising(payload, dialect_ids) or dialect_ids:
        if fit(payload, dialect_id) > closest_fit:
            closest = dialect_id
            closest_fit = fit(payload, dialect_id)
    return closest
