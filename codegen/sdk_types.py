"""The types of schema.json in Rust, TypeScript, Go and C#.

Written here because enums must stay open to new values, and a TypeScript event must narrow by its name.
"""

from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass

from codegen import GENERATED
from codegen.data import UNKNOWN, Data
from codegen.python_types import Schema, snake_case

RECORDS = ("FileAccess", "ShellProgram", "TouchedPath", "ToolOutput", "HookEvent", "Response")
OPEN_NAMES = ("EventName", "Caller", "Tool")
# In Go an absent text is "", except where an empty one says something else.
MEANINGFUL_WHEN_EMPTY = {"newText", "Answer.context", "Answer.output", "Answer.stdout"}


@dataclass(frozen=True)
class Field:
    key: str
    kind: str
    """A JSON type, or the name of a definition."""
    is_list: bool
    is_required: bool
    about: str


def _enums(data: Data) -> dict[str, tuple[str, list[str]]]:
    values = {name: each.get("enum") or each.get("examples") for name, each in data.schema["$defs"].items()}
    values["Caller"] = [*data.listings, UNKNOWN]
    return {name: (data.schema["$defs"][name]["description"], each) for name, each in values.items() if each}


def _fields(schema: Schema) -> list[Field]:
    fields = []
    for key, field in schema["properties"].items():
        item = field.get("items", field)
        kind = item["$ref"].split("/")[-1] if "$ref" in item else item.get("type", "Action")
        about = field.get("description", "The kind of answer." if key == "action" else f"For `native`: its {key}.")
        fields.append(Field(key, kind, "items" in field, key in schema["required"], about))
    return fields


def _records(data: Data) -> dict[str, Schema]:
    """With the answers as one record, for languages that build them with functions."""
    keys: Schema = {}
    for answer in reversed(data.answers().values()):
        keys.update(answer["properties"])
    answer = {"description": "What a hook answers.", "properties": keys, "required": ["action"]}
    return {**{name: data.schema["$defs"][name] for name in RECORDS}, "Answer": answer}


def _pascal(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.split("[-:_]", name))


def _braces(head: str, lines: list[str], indent: str = "    ", tail: str = "}") -> str:
    return f"{head}\n{textwrap.indent(chr(10).join(lines), indent)}\n{tail}"


def _file(head: str, parts: list[str]) -> str:
    return "\n\n".join([head, *parts]) + "\n"


def rust(data: Data) -> str:
    kinds = {"string": "String", "integer": "i64", "boolean": "bool", "object": "Map<String, Value>"}
    parts = [
        _braces("open_enum! {", [f"/// {about}", name, *(f'{_pascal(each)} = "{each}",' for each in values)])
        for name, (about, values) in _enums(data).items()
    ]
    for name, schema in _records(data).items():
        lines = []
        for field in _fields(schema):
            kind = kinds.get(field.kind, field.kind)
            kind = f"Vec<{kind}>" if field.is_list else kind
            kind = kind if field.is_required else f"Option<{kind}>"
            skipping = [] if field.is_required else ['#[serde(default, skip_serializing_if = "Option::is_none")]']
            lines += [f"/// {field.about}", *skipping, f"pub {snake_case(field.key)}: {kind},"]
        if name == "ToolOutput":
            lines += ["/// The agent's own keys.", "#[serde(flatten)]", "pub native: Map<String, Value>,"]
        if name == "HookEvent":
            lines += ["#[serde(skip)]", "pub(crate) wire: Option<std::sync::Arc<Vec<u8>>>,"]
        head = f"/// {schema['description']}\n#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]\n"
        parts.append(
            _braces(f'{head}#[serde(rename_all = "camelCase")]\n#[non_exhaustive]\npub struct {name} {{', lines)
        )
    return _file(f"// {GENERATED}\nuse serde::{{Deserialize, Serialize}};\nuse serde_json::{{Map, Value}};", parts)


def typescript(data: Data) -> str:
    kinds = {"integer": "number", "object": "Record<string, unknown>"}

    def members(schema: Schema, only: list[str] | None = None) -> list[str]:
        lines = []
        for field in _fields(schema):
            if field.key in only if only else field.key not in ("event", "can"):
                constant = schema["properties"][field.key].get("const")
                kind = json.dumps(constant) if constant else kinds.get(field.kind, field.kind) + "[]" * field.is_list
                lines += [f"/** {field.about} */", f"{field.key}{'' if field.is_required or only else '?'}: {kind};"]
        return lines + ["[native: string]: unknown;"] * ("additionalProperties" not in schema)

    parts = [
        f"/** {about} */\nexport type {name} = {' | '.join(map(json.dumps, values))}"
        + (" | (string & {});" if name in OPEN_NAMES else ";")
        for name, (about, values) in _enums(data).items()
    ]
    definitions = data.schema["$defs"]
    for name, schema in {**{name: definitions[name] for name in RECORDS}, **data.answers()}.items():
        head = f"/** {schema['description']} */\nexport interface {'EventFields' if name == 'HookEvent' else name} {{"
        parts.append(_braces(head, members(schema), "  "))
    variants, rest = [], list(definitions["EventName"]["enum"])
    for rule in definitions["HookEvent"]["allOf"]:
        names = rule["if"]["properties"]["event"]["enum"]
        rest = [name for name in rest if name not in names]
        own = members(definitions["HookEvent"], rule["then"]["required"])
        variants.append(_braces("| {", [f"event: {' | '.join(map(json.dumps, names))};", *own], "    ", "  }"))
    variants.append(f"| {{ event: {' | '.join(map(json.dumps, rest))} | FutureEvent }}")
    parts.append("/** Stands for the events of later versions, so that a `switch` needs a default. */")
    parts[-1] += "\nexport type FutureEvent = `future:${string}`;"
    parts.append(
        _braces(
            "/** The fields that each kind of event is sure to have. */\nexport type EventKind =", variants, "  ", ";"
        )
    )
    parts.append(f"/** What a hook answers. */\nexport type Answer = {' | '.join(data.answers())};")
    return _file(f"// {GENERATED}", parts)


def go(data: Data) -> str:
    kinds = {"integer": "int64", "boolean": "bool", "object": "map[string]any"}

    def exported(name: str) -> str:
        return re.sub("Id$|^Mcp|Cli$", lambda word: word[0].upper(), _pascal(name))

    parts = []
    for name, (about, values) in _enums(data).items():
        parts.append(f"// {name}: {about}\ntype {name} string")
        parts.append(
            "\n".join(f'const {name.removesuffix("Name")}{exported(each)} {name} = "{each}"' for each in values)
        )
    for name, schema in _records(data).items():
        members, readings = [], []
        for field in _fields(schema):
            is_pointer = field.kind in ("integer", "boolean", *RECORDS) or bool(
                {field.key, f"{name}.{field.key}"} & MEANINGFUL_WHEN_EMPTY
            )
            # An absent list is a nil pointer too: ranging over a nil slice would take "not known" for "none".
            kind = (
                "*" * (is_pointer and not field.is_required) + "[]" * field.is_list + kinds.get(field.kind, field.kind)
            )
            tag = field.key + ",omitzero" * (not field.is_required)
            label = "Honoured" if field.key == "can" else exported(field.key)  # Can is the method
            members.append(f'// {field.about}\n{label} {kind} `json:"{tag}"`')
            readings.append(f"record.{label} = {_go_reading(field, kind)}")
        members += ['// The whole wire object, with the agent\'s own keys.\nNative map[string]any `json:"-"`'] * (
            name == "ToolOutput"
        )
        members += ["source *eventSource"] * (name == "HookEvent")
        parts.append(
            _braces(f"// {name}: {schema['description']}\ntype {name} struct {{", ["\n\n".join(members)], "\t")
        )
        if name in RECORDS:
            lines = ["wire := objectOf(value)", *readings, *["record.Native = wire"] * (name == "ToolOutput")]
            parts.append(_braces(f"func {_go_reader(name)}(value any) (record {name}) {{", [*lines, "return"], "\t"))
    return _file("// Code generated by `python3 dev.py generate`. DO NOT EDIT.\n\npackage hookonce", parts)


def _go_reader(kind: str) -> str:
    if kind in RECORDS:
        return f"{kind[0].lower()}{kind[1:]}Of"
    return {"integer": "numberOf", "boolean": "flagOf", "object": "objectOf"}.get(kind, f"textOf[{kind}]")


def _go_reading(field: Field, go_type: str) -> str:
    """By the functions of sdks/go/packed.go."""
    value, reader = f'wire["{field.key}"]', _go_reader(field.kind)
    wrapper = "optionalList" if go_type.startswith("*[") else {"[": "listOf", "*": "optional"}.get(go_type[0])
    return f"{wrapper}({value}, {reader})" if wrapper else f"{reader}({value})"


def csharp(data: Data) -> str:
    kinds = {"integer": "long", "boolean": "bool", "object": "JsonObject", **{name: name for name in RECORDS}}

    def summary(text: str) -> str:
        return f"/// <summary>{re.sub('`(.*?)`', lambda code: f'<c>{code[1]}</c>', text)}</summary>"

    parts = [
        _braces(
            f"{summary(about)}\npublic static class {name.removesuffix('Name').replace('Access', 'Accesse')}s\n{{",
            [f'{summary(f"`{each}`")}\npublic const string {_pascal(each)} = "{each}";' for each in values],
        )
        for name, (about, values) in _enums(data).items()
        if name != "OnError"
    ]
    for name in RECORDS:
        schema = data.schema["$defs"][name]
        lines = [f"internal {name}(byte[] wire, int at) : base(wire, at) {{ }}"]
        for field in _fields(schema):
            kind = kinds.get(field.kind, "string")
            if field.kind in RECORDS:
                read = f'{"Records" if field.is_list else "Record"}("{field.key}", (wire, at) => new {kind}(wire, at))'
            else:
                reader = {"long": "Number", "bool": "Flag", "JsonObject": "Object"}.get(kind, "Text")
                read = f'{reader}{"s" * field.is_list}("{field.key}")'
            if field.is_required and not field.is_list:
                read += "!.Value" if kind in ("long", "bool") else "!"
            if field.is_list and not field.is_required:
                read = "Optional" + read
            kind = (f"IReadOnlyList<{kind}>" if field.is_list else kind) + "?" * (not field.is_required)
            label = "Honoured" if field.key == "can" else _pascal(field.key)
            lines += ["", summary(field.about), f"public {kind} {label} => Read{read};"]
        parts.append(
            _braces(f"{summary(schema['description'])}\npublic sealed partial class {name} : WireObject\n{{", lines)
        )
    head = f"// <auto-generated>{GENERATED}</auto-generated>\n#nullable enable\n"
    return _file(head + "using System.Text.Json.Nodes;\n\nnamespace Hookonce;", parts)
