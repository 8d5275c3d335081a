"""The payloads that a hook is tried on: each agent's samples, or those in a file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookonce import parse
from hookonce._check.slots import filled
from hookonce._check.traces import RECORD_START, read_trace
from hookonce._core.dialect import load_dialect
from hookonce._generated.samples import SAMPLES
from hookonce._generated.tables import AGENT_VARIABLES


@dataclass(frozen=True)
class Payload:
    data: dict[str, Any]
    env: dict[str, str]
    """What the agent and its entry add to the hook's environment."""


def outside_any_agent() -> dict[str, str]:
    """The environment, without what an agent that runs us has put there."""
    marks = {"POLYHOOK_CALLER", "HOOKONCE_CALLER", *(name for names in AGENT_VARIABLES.values() for name in names)}
    marks.update(name for kinds in SAMPLES.values() for each in kinds.values() for name in each["env"])
    return {name: value for name, value in os.environ.items() if name not in marks}


def sample(agent: str, kind: str, values: Mapping[str, Any]) -> Payload | None:
    """None if no such payload of this agent is known."""
    if kind not in SAMPLES[agent]:
        return None
    made = filled(SAMPLES[agent][kind], values)
    return Payload(made["payload"], made["env"])


def payloads_in(path: Path, hint: str | None) -> list[Payload]:
    """One payload, or one for each line of a trace. Raises ValueError if the file is neither."""
    content = path.read_bytes()
    if RECORD_START.encode() not in content:
        data = parse(content).raw
        if "hookonceTrace" in data and isinstance(data.get("payload"), dict) and isinstance(data.get("event"), dict):
            return [_traced(data)]  # a line that was reformatted
        return [Payload(data, {"HOOKONCE_CALLER": hint} if hint else {})]
    payloads = []
    for line in read_trace(path):
        if line.record is None:
            raise ValueError(f"line {line.number}: {line.problem}")
        payloads.append(_traced(line.record))
    return payloads


def _traced(record: dict[str, Any]) -> Payload:
    """A trace keeps no environment, so what the event took from it is put back."""
    event = record["event"]
    env = {"HOOKONCE_CALLER": str(event.get("caller"))}
    for source in load_dialect(parse(record["payload"], env=env).dialect)["fields"].get("projectDir", []):
        if source.startswith("$") and isinstance(event.get("projectDir"), str):
            env[source[1:]] = event["projectDir"]
    return Payload(record["payload"], env)
