"""Loading the corpus, and comparing a result with what a case expects."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Payload:
    """What an agent gave a hook."""

    name: str
    evidence: str
    env: dict[str, str]
    data: dict[str, Any]
    prefix: str = ""

    @property
    def agent(self) -> str:
        return self.name.split("/")[0]

    @property
    def stdin(self) -> bytes:
        return (self.prefix + json.dumps(self.data)).encode()


def payload(name: str, changes: dict[str, Any] | None = None, env: dict[str, str] | None = None) -> Payload:
    """A file of payloads/, with some top-level keys or its environment replaced."""
    file = json.loads((FOLDER / "payloads" / f"{name}.json").read_bytes())
    data = {**file["stdin"], **(changes or {})}
    return Payload(name, file["evidence"], file["env"] if env is None else env, data, file.get("stdin_prefix", ""))


def payload_names() -> list[str]:
    return sorted(f"{path.parent.name}/{path.stem}" for path in FOLDER.glob("payloads/*/*.json"))


def cases(kind: str) -> list[dict[str, Any]]:
    return [case for path in sorted((FOLDER / kind).glob("*.json")) for case in json.loads(path.read_bytes())]


def payload_of(case: dict[str, Any]) -> Payload:
    return payload(case["payload"], case.get("set"), case.get("env"))


def agrees(actual: Any, expected: Any) -> bool:
    """Equal as JSON, except that a `*` in an expected text stands for any text."""
    if isinstance(expected, str) and isinstance(actual, str):
        return re.fullmatch(".*".join(map(re.escape, expected.split("*"))), actual, re.DOTALL) is not None
    if isinstance(expected, dict) and isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(agrees(actual[key], expected[key]) for key in expected)
    if isinstance(expected, list) and isinstance(actual, list):
        return len(actual) == len(expected) and all(map(agrees, actual, expected))
    return type(actual) is type(expected) and actual == expected


def event_differences(event: dict[str, Any], expected: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """For each dotted path of a case that the wire event does not meet, both values."""
    differences = {}
    for path, wanted in expected.items():
        actual: Any = event
        for key in path.split("."):
            actual = (actual or {}).get(key)
        if not agrees(actual, wanted):
            differences[path] = {"expected": wanted, "actual": actual}
    return differences


def response_of(wire: dict[str, Any]) -> dict[str, Any]:
    """A response in the form that a case expects."""
    stdout = json.loads(wire["stdout"]) if wire["stdout"] else None
    return {"stdout": stdout, **{key: wire[key] for key in ("stderr", "exitCode", "applied")}}
