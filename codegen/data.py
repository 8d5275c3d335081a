"""Loading tools.toml, the agents' files and schema.json, and refusing what is wrong with file and key."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import TypeAdapter, ValidationError

from codegen import BuildError
from codegen.model import AgentFile, Dialect, Event, Listing, Template

Loaded = TypeVar("Loaded")
UNKNOWN = "unknown"
GATES = ("tool:before", "permission:request")
STOPS = ("turn:stop", "agent:stop")
EVENTS_OF_ACTION = {
    "modify": GATES,
    "ask": GATES,
    "skip_prompt": GATES,
    "replace_output": ("tool:after",),
    "keep_working": STOPS,
}
# A template that uses none of these would drop what the hook gave.
NEEDED_NAMES = {
    "block": {"message"},
    "ask": {"message"},
    "keep_working": {"message"},
    "halt": {"message"},
    "modify": {"input"},
    "context": {"context"},
    "notice": {"notice"},
    "replace_output": {"output", "message"},
}
TEMPLATE_NAMES = {"message", "context", "notice", "input", "output", "original", "result", "event"}


@dataclass
class Data:
    schema: dict[str, Any]
    listings: dict[str, Listing]
    agents: dict[str, AgentFile]
    """In the order of tools.toml, with `unknown` last, and with inheritance resolved."""

    def answers(self) -> dict[str, dict[str, Any]]:
        """The schema of each kind of answer, by its name."""
        definitions = self.schema["$defs"]
        names = [option["$ref"].split("/")[-1] for option in definitions["Answer"]["oneOf"]]
        return {name: definitions[name] for name in names}

    def dialects(self) -> Iterator[tuple[str, Dialect]]:
        for agent, file in self.agents.items():
            for dialect in file.dialect:
                yield agent, dialect


def load(root: Path) -> Data:
    schema = json.loads((root / "schema.json").read_text("utf-8"))
    listings = _read(root, "tools.toml", TypeAdapter(dict[str, Listing]))
    described = [agent for agent, listing in listings.items() if listing.status != "planned"] + [UNKNOWN]
    for path in sorted((root / "agents").glob("*.toml")):
        if path.stem not in described:
            raise BuildError(f"tools.toml: {path.stem}: agents/{path.name} needs an entry that is not 'planned'")
    agents = {agent: _read(root, f"agents/{agent}.toml", TypeAdapter(AgentFile)) for agent in described}
    data = Data(schema, listings, agents)
    names = [path.relative_to(root).as_posix() for path in sorted(root.glob("agents/bases/*.toml"))]
    _resolve_inheritance(data, [_read(root, name, TypeAdapter(Dialect)) for name in names])
    problems = [
        f"agents/{agent}.toml: dialect {dialect.id}: {problem}"
        for agent, dialect in data.dialects()
        for problem in _problems(dialect, data)
    ]
    if problems:
        raise BuildError("\n".join(problems))
    return data


def _read(root: Path, name: str, adapter: TypeAdapter[Loaded]) -> Loaded:
    try:
        return adapter.validate_python(tomli.loads((root / name).read_text("utf-8-sig")))
    except (OSError, UnicodeError, tomli.TOMLDecodeError) as error:
        raise BuildError(f"{name}: {error}") from None
    except ValidationError as error:
        lines = [f"{name}: {'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
        raise BuildError("\n".join(lines)) from None


def _resolve_inheritance(data: Data, bases: list[Dialect]) -> None:
    resolved = {base.id: base for base in bases}
    for agent, dialect in data.dialects():
        where = f"agents/{agent}.toml: dialect {dialect.id}"
        if dialect.id in resolved:
            raise BuildError(f"{where}: id: another dialect has it")
        if not resolved.keys() >= set(dialect.extends) or (dialect.inherit and not dialect.extends):
            raise BuildError(f"{where}: extends: it must name earlier dialects, not {dialect.extends}")
        parents = [resolved[name] for name in dialect.extends]
        for key in dialect.inherit:
            if key not in Dialect.model_fields:
                raise BuildError(f"{where}: inherit: a dialect has no key {key!r}")
            parent = next((each for each in parents if key in each.model_fields_set), parents[0])
            base, own = getattr(parent, key), getattr(dialect, key)
            if isinstance(base, dict):
                setattr(dialect, key, {**base, **own})
            elif key not in dialect.model_fields_set:
                setattr(dialect, key, base)
            elif key == "output":
                dialect.output = base.model_copy(update={name: getattr(own, name) for name in own.model_fields_set})
        resolved[dialect.id] = dialect


def _problems(dialect: Dialect, data: Data) -> Iterator[str]:
    definitions = data.schema["$defs"]
    if not (dialect.signs or dialect.fits or dialect.relabels or dialect.id == UNKNOWN):
        yield "signs: it needs signs or fits, or it is never detected"
    if {} in dialect.signs + dialect.fits:
        yield "signs, fits: an empty pattern matches every payload"
    if not any(event.event == "tool:before" for events in dialect.events.values() for event in events):
        yield "events: none is tool:before, which unreadable input is answered as"
    for name in dialect.relabels.dialects if dialect.relabels else []:
        if name not in {other.id for _, other in data.dialects()}:
            yield f"relabels.dialects: no dialect is called {name!r}"
    for name in dialect.nameless.keys() - dialect.events.keys():
        yield f"nameless.{name}: no such event"
    if any(not form.prefix and not form.separator for form in dialect.mcp):
        yield "mcp: a form needs a prefix or a separator"
    for name, tools in dialect.tools.items():
        for tool in tools:
            if tool.tool not in (None, *definitions["Tool"]["examples"]):
                yield f"tools.{name}.tool: {tool.tool!r} is not a common tool name of schema.json"
    for name, template in dialect.templates.items():
        for unknown in sorted(_names_in(template) - TEMPLATE_NAMES):
            yield f"templates.{name}: there is no ${unknown}"
    for rule in dialect.reading:
        for key, known in (("event", definitions["EventName"]["enum"]), ("nativeEvent", dialect.events)):
            if isinstance(wanted := rule.when.get(key), list) and not set(wanted) <= set(known):
                yield f"reading.when.{key}: no such event among {wanted}"
    for slot, names in dialect.answers.items():
        yield from _answer_problems(f"answers.{slot}", slot, names, dialect)
    for name, events in dialect.events.items():
        for event in events:
            if event.event not in definitions["EventName"]["enum"]:
                yield f"events.{name}.event: {event.event!r} is not an event of schema.json"
            yield from _event_problems(f"events.{name}", event, dialect)


def _event_problems(where: str, event: Event, dialect: Dialect) -> Iterator[str]:
    if event.call and event.call.tool not in dialect.tools:
        yield f"{where}.call.tool: no tool is called {event.call.tool!r}"
    for slot, names in event.answers.items():
        yield from _answer_problems(f"{where}.answers.{slot}", slot, names, dialect)
        if event.event not in EVENTS_OF_ACTION.get(slot, (event.event,)):
            yield f"{where}.answers.{slot}: this answer is not for {event.event}"


def _answer_problems(where: str, slot: str, names: list[str], dialect: Dialect) -> Iterator[str]:
    for name in names:
        template = dialect.templates.get(name)
        if template is None:
            yield f"{where}: no template is called {name!r}"
        elif slot in NEEDED_NAMES and not NEEDED_NAMES[slot] & _names_in(template):
            yield f"{where}: template {name!r} does not use ${min(NEEDED_NAMES[slot])}"
        elif slot == "notice" and not all(isinstance(text, str) for text in (template.stdout or {"": 0}).values()):
            yield f"{where}: template {name!r} must be top-level text on stdout"


def _names_in(template: Template) -> set[str]:
    return set(re.findall(r"\$([a-z]*)", json.dumps([template.stdout, template.stderr, template.result])))
