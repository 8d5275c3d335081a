"""The agents' data, as codegen/tables.py lays it out.

Only the shapes are declared here. The build links the core into one module, with the values in this place.
"""

from __future__ import annotations

from hookonce._json_text import Object

AGENT_DIALECTS: dict[str, list[str]]
"""Each caller's dialects, the usual one first."""

AGENT_VARIABLES: dict[str, list[str]]
"""The environment variables that each caller sets for its hooks."""

SIGNS: list[Object]
"""`{dialect, pattern}`: a payload that matches is in that dialect. The strongest come first."""

FITS: dict[str, list[Object]]
"""For each dialect, the shapes of payload that it may send."""

RELABELS: list[Object]
"""`{variable, agent, dialects, dialect}`: with the variable set to the agent, those dialects become this one."""

DIALECT_TABLES: dict[str, str]
"""Each dialect's table as JSON text, so that a hook pays only for the one that it decodes."""

ANSWER_KEYS: dict[str, Object]
"""For each action of schema.json, the `kinds` of its keys and which are `required`."""

STDERR_EVENTS: dict[str, list[str]]
"""For each dialect that has any, the native events at which an answer goes to stderr."""

EVENT_FIELDS: dict[str, dict[str, str]]
"""For each object of schema.json's event, its fields' wire keys by their snake_case names."""
