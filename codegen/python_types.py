"""The Python types of schema.json. Only editors and type checkers load them."""

from __future__ import annotations

import re
import textwrap
from typing import Any

from codegen import GENERATED
from codegen.data import UNKNOWN, Data

Schema = dict[str, Any]
EVENT_OBJECTS = ("HookEvent", "FileAccess", "ShellProgram", "TouchedPath", "ToolOutput")
# The SDK's classes inherit their fields from these.
FIELD_CLASSES = {
    "FileAccess": "FileFields(dict[str, Any])",
    "ShellProgram": "ProgramFields(dict[str, Any])",
    "TouchedPath": "TouchedFields(dict[str, Any])",
    "ToolOutput": "OutputFields(dict[str, Any])",
    "HookEvent": "EventFields",
    "Response": "ResponseFields",
}
SCALARS = {"string": "str", "integer": "int", "boolean": "bool", "object": "dict[str, Any]"}
HEAD = f'''# {GENERATED}
"""The types of schema.json. A hook does not import this module unless it asks for one of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict, Union

if TYPE_CHECKING:
    from hookonce._sdk.event import FileAccess, ShellProgram, ToolOutput, TouchedPath'''


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)


def python_types(data: Data) -> str:
    definitions = {**data.schema["$defs"]}
    definitions["Caller"] = {**definitions["Caller"], "enum": [*data.listings, UNKNOWN]}
    return "\n\n\n".join([HEAD, *(_definition(name, schema) for name, schema in definitions.items())]) + "\n"


def _definition(name: str, schema: Schema) -> str:
    if name in FIELD_CLASSES:
        return _field_class(FIELD_CLASSES[name], schema)
    if "properties" in schema:
        return _typed_dict(name, schema)
    return f"{name} = {_annotation(schema)}\n{_docstring(schema)}"


def _annotation(schema: Schema) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).split("/")[-1]
    if "oneOf" in schema:
        return f"Union[{', '.join(_annotation(option) for option in schema['oneOf'])}]"
    if "const" in schema or "enum" in schema:
        return f"Literal{schema.get('enum') or [schema['const']]}"
    if "examples" in schema:
        return f"Union[Literal{schema['examples']}, str]"
    return f"list[{_annotation(schema['items'])}]" if schema["type"] == "array" else SCALARS[schema["type"]]


def _docstring(schema: Schema) -> str:
    return f'"""{schema["description"]}"""'


def _field_class(heading: str, schema: Schema) -> str:
    lines = [_docstring(schema), ""]
    for key, field in schema["properties"].items():
        if key != "can":  # a method in Python
            absent = "" if key in schema["required"] else " | None"
            lines += [f"{snake_case(key)}: {_annotation(field)}{absent}", _docstring(field)]
    return _class(heading, lines)


def _typed_dict(name: str, schema: Schema) -> str:
    """Two classes, because Python 3.9 has no NotRequired."""
    keys = {key: f"{key}: {_annotation(field)}" for key, field in schema["properties"].items()}
    required = [line for key, line in keys.items() if key in schema["required"]]
    optional = [line for key, line in keys.items() if key not in schema["required"]]
    base = _class(f"_{name}(TypedDict)", required)
    return base + "\n\n\n" + _class(f"{name}(_{name}, total=False)", [_docstring(schema), "", *optional])


def _class(heading: str, lines: list[str]) -> str:
    return f"class {heading}:\n" + textwrap.indent("\n".join(lines), "    ")
