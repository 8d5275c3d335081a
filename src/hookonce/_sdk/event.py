"""The event that a hook receives, and `parse`, which makes one from a payload."""

from __future__ import annotations

from hookonce._core.event import parse_payload
from hookonce._core.values import copied
from hookonce._generated.tables import AGENT_DIALECTS, ANSWER_KEYS, EVENT_FIELDS
from hookonce._json_text import TOO_DEEP, as_json_value
from hookonce._sdk.payload import ParseError, PayloadDecoder, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import IO, Any

    from hookonce._generated.types import (
        Action,
        Caller,
        EventFields,
        FileFields,
        OutputFields,
        ProgramFields,
        TouchedFields,
    )
    from hookonce._json_text import Object
else:
    EventFields = object

    class _Record(dict):
        """A wire object whose keys are also attributes, in snake_case."""

        def __getattr__(self, name):
            if name not in self._keys:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            return self.get(self._keys[name])

    FileFields = OutputFields = ProgramFields = TouchedFields = _Record


class FileAccess(FileFields):
    """A file that a tool names: `path`, `access` and `new_text`. As a dict it is the wire form."""

    _keys = EVENT_FIELDS["FileAccess"]


class ShellProgram(ProgramFields):
    """One of `event.programs`: `name`, `argv`, `folder`, `is_certain` and `unknown`."""

    _keys = EVENT_FIELDS["ShellProgram"]


class TouchedPath(TouchedFields):
    """One of `event.touched`: `path`, `access`, `is_tree` and `is_certain`."""

    _keys = EVENT_FIELDS["TouchedPath"]


class ToolOutput(OutputFields):
    """A tool's result: `text` and `exit_code`. As a dict it is the wire form, with the agent's own keys too."""

    _keys = EVENT_FIELDS["ToolOutput"]


class HookEvent(EventFields):
    """What the agent is doing, in the same words under every agent.

    `event` says what kind it is ("tool:before", "prompt:submit", …) and `caller` which agent sent it.
    `commands`, `files` and `paths` are always lists. Any other field that the agent does not give is None.
    """

    def __init__(self, wire: Mapping[str, Any]) -> None:
        """Make an event from its wire form, as `to_dict` gives it. For an agent's payload, use `parse`."""
        self._wire = dict(wire)
        for name, key in EVENT_FIELDS["HookEvent"].items():
            setattr(self, name, wire.get(key))
        self.files = [FileAccess(file) for file in wire["files"]]
        if "programs" in wire:
            self.programs = [ShellProgram(program) for program in wire["programs"]]
        if "touched" in wire:
            self.touched = [TouchedPath(file) for file in wire["touched"]]
        self.output = ToolOutput(wire["output"]) if "output" in wire else None

    def can(self, action: Action) -> bool:
        """Whether this agent honours that answer on this event and tool. False when it is not known."""
        if action not in ANSWER_KEYS:
            raise ValueError(f"{action!r} is no action; use one of: {', '.join(ANSWER_KEYS)}")
        return action in self._wire["can"]

    def to_dict(self) -> dict[str, Any]:
        """The wire form of schema.json: camelCase keys, absent fields left out, and `can` as a list."""
        wire: Object = copied(self._wire)
        return wire

    def __eq__(self, other: object) -> bool:
        return self._wire == other._wire if isinstance(other, HookEvent) else NotImplemented

    def __repr__(self) -> str:
        shown = [name for name in ("event", "caller", "tool", "commands", "paths") if getattr(self, name)]
        return f"HookEvent({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


def parse(
    payload: dict[str, Any] | bytes | str | IO[bytes] | IO[str],
    caller: Caller | None = None,
    env: Mapping[str, str] | None = None,
) -> HookEvent:
    """Turn an agent's payload into an event, without touching the process.

    `caller` forces the agent; otherwise it is detected. `env` is the hook's environment, which helps
    detection and gives `project_dir`. It is empty by default: pass `os.environ` to use your own.

    Raises ParseError (TooLarge is one) if the payload cannot be read.
    """
    if caller is not None and caller not in AGENT_DIALECTS:
        raise ValueError(f"cannot read payloads as {caller!r}; use one of: {', '.join(AGENT_DIALECTS)}")
    return event_of(_decoded(payload), env or {}, caller)


def event_of(payload: Object, env: Any, caller: str | None) -> HookEvent:
    result = parse_payload(payload, env, caller)
    if "error" in result:
        raise (TooLarge if result["kind"] == "TooLarge" else ParseError)(result["error"])
    return HookEvent(result["ok"])


def _decoded(payload: Any) -> Object:
    if isinstance(payload, (bytes, bytearray, memoryview, str)):
        return PayloadDecoder().read(_pieces_of(payload if isinstance(payload, str) else bytes(payload)), lambda: True)
    if hasattr(payload, "read"):
        return PayloadDecoder().read(reader_of(payload))
    if not isinstance(payload, dict):
        raise ParseError(f"the input is not a JSON object: it is a {type(payload).__name__}")
    try:
        copy: Object = as_json_value(payload)
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None
    except ValueError as error:
        raise ParseError(f"the input is not valid JSON: {error}") from None
    return copy


def _pieces_of(data: bytes | str) -> Callable[[int], bytes | str]:
    position = 0

    def next_piece(size: int) -> bytes | str:
        nonlocal position
        position += size
        return data[position - size : position]

    return next_piece


def reader_of(file: Any) -> Callable[[int], bytes | str]:
    """Reads the bytes under a text file, whatever the locale, and does not wait for a full piece."""
    source = getattr(file, "buffer", file)
    read: Callable[[int], bytes | str] = getattr(source, "read1", source.read)
    return read
