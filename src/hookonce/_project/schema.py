"""The file's JSON Schema, which gives editors completion."""

from __future__ import annotations

from typing import Any

from hookonce._generated.catalog import TOOLS
from hookonce._project import keys
from hookonce.hooks._catalog import READY

Schema = dict[str, Any]
TYPES = {int: "integer", bool: "boolean", str: "string", dict: "object"}
LIMITS: dict[str, Schema] = {
    "timeout": {"minimum": 1, "maximum": keys.LONGEST_TIMEOUT},
    "call": {"pattern": f"^{keys.CALL}$"},
    "tools": {"anyOf": [{"enum": TOOLS}, {"pattern": f"^({keys.OTHER_TOOL})$"}]},
}


def file_schema() -> Schema:
    own_keys = {name: key for name, key in keys.HOOK_KEYS.items() if name != "use"}
    own = {**_table(own_keys), "oneOf": [{"required": [kind]} for kind in keys.KINDS[1:]]}
    ready = {
        name: _table({**keys.ready_keys(name), "use": keys.HOOK_KEYS["use"]._replace(choices=[name])}) for name in READY
    }
    named = [{"$ref": "#/definitions/own"}, *({"allOf": [_reference(name)], "required": ["use"]} for name in READY)]
    top = _table(keys.TOP_KEYS)
    top["properties"]["hooks"].update(
        maxProperties=keys.MOST_HOOKS,
        propertyNames={"pattern": f"^{keys.HOOK_NAME}$"},
        properties={
            name: {"description": hook.summary, "anyOf": [_reference(name), _reference("named")]}
            for name, hook in READY.items()
        },
        additionalProperties=_reference("named"),
    )
    top["properties"]["rules"].update(
        maxProperties=keys.MOST_RULES,
        propertyNames={"pattern": f"^{keys.HOOK_NAME}$"},
        additionalProperties={**_table(keys.RULE_KEYS), "oneOf": [{"required": [answer]} for answer in keys.ANSWERS]},
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "hookonce.toml",
        **top,
        "required": ["version"],
        "definitions": {"named": {"anyOf": named}, "own": own, **ready},
    }


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _table(known: dict[str, keys.Key]) -> Schema:
    properties = {name: {"description": key.about, **_value(name, key)} for name, key in known.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _value(name: str, key: keys.Key) -> Schema:
    one = {
        "type": TYPES.get(key.kind, "string"),
        **({"enum": key.choices} if key.choices else {}),
        **LIMITS.get(name, {}),
    }
    if dict in key.items:
        one = {"anyOf": [one, _table(keys.EXAMPLE_KEYS)]}
    return {"anyOf": [{"type": "array", "items": one}, one]} if key.kind is list else one
