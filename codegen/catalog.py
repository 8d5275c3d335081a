"""The agents' `[config]` and `[bridge]` as a Python module, for the command line. The TOML is not shipped."""

from __future__ import annotations

import types
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from codegen import GENERATED, BuildError
from codegen.config_model import Config
from codegen.data import UNKNOWN, Data
from codegen.model import Bridge

HEAD = f'''# {GENERATED}
"""Where each agent's hooks are registered. codegen/config_model.py describes the fields."""

from __future__ import annotations

from typing import Any, NamedTuple
'''
AGENT = '''
class Agent(NamedTuple):
    id: str
    name: str
    dialect: str
    """The one that an installed hook is called in."""
    evidence: str
    tested_version: str | None
    quirks: list[str]
    config: Config
    bridge: Bridge | None
'''


def catalog(data: Data) -> str:
    problems = [f"agents/{agent}.toml: config.{problem}" for agent in data.agents for problem in _problems(agent, data)]
    if problems:
        raise BuildError("\n".join(problems))
    models: dict[type[BaseModel], str] = {}
    for model in (Config, Bridge):
        _type_name(model, models)
    agents = [_agent(agent, data) for agent in data.agents if agent in data.listings]
    definitions = data.schema["$defs"]
    events = [event for event in definitions["EventName"]["enum"] if event != UNKNOWN]
    names = f"\nEVENTS = {events!r}\nTOOLS = {definitions['Tool']['examples']!r}"
    return "\n".join([HEAD, *models.values(), AGENT, names, "AGENTS: dict[str, Agent] = {", *agents, "}\n"])


def _problems(agent: str, data: Data) -> Iterator[str]:
    config, dialect = data.agents[agent].config, data.agents[agent].installed_dialect()
    entry = config.entry
    named_events = {*config.skipped_events, *entry.event_keys, *entry.longest_wait, *entry.flat_events}
    for name in sorted(named_events - {"*", *dialect.events}):
        yield f"*: the dialect {dialect.id} has no event {name!r}"
    for name in sorted({name for names in config.also_match.values() for name in names} - dialect.tools.keys()):
        yield f"also_match: the dialect {dialect.id} has no tool {name!r}"
    for other in config.also_reads:
        if other not in data.agents or not (config.hook_variable and data.agents[other].config.hook_variable):
            yield f"also_reads.{other}: it must be an agent, and both need a hook_variable"


def _agent(agent: str, data: Data) -> str:
    file, name = data.agents[agent], data.listings[agent].name
    dialect = file.installed_dialect()
    config = "".join(f"            {key}={value!r},\n" for key, value in file.config)
    return (
        f"    {agent!r}: Agent(\n"
        f"        {agent!r}, {name!r}, {dialect.id!r}, {dialect.evidence!r}, {dialect.version!r},\n"
        f"        {file.quirks!r},\n"
        f"        Config(\n{config}        ),\n"
        f"        {file.bridge!r},\n"
        "    ),"
    )


def _type_name(kind: Any, models: dict[type[BaseModel], str]) -> str:
    """The annotation for a field. Each model that it meets is added to `models`, as a class."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return "str"
    if origin is Annotated:
        return _type_name(arguments[0], models)
    names = [_type_name(argument, models) for argument in arguments]
    if origin in (Union, getattr(types, "UnionType", Union)):
        return " | ".join(names)
    if origin is not None:
        return f"{origin.__name__}[{', '.join(names)}]"
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = [f"    {name}: {_type_name(field.annotation, models)}\n" for name, field in kind.model_fields.items()]
        models[kind] = f"\nclass {kind.__name__}(NamedTuple):\n{''.join(fields)}"
    return "Any" if kind is Any else "None" if kind is type(None) else str(kind.__name__)
