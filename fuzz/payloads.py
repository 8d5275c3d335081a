"""Any bytes give an event or a ParseError, and every answer to that event is well formed."""

from __future__ import annotations

import io
import json

from conformance.corpus import payload, payload_names
from hookonce import HookEvent, ParseError, approve, block, context, halt, modify, parse, render
from hookonce._core.dialect import GATES
from hookonce._core.failure import render_failure, salvage_event
from hookonce._json_text import PIECE, FewValues, as_json_value, unchecked_json

SEEDS = [payload(name).stdin for name in payload_names()]


def outcome(source: bytes | io.BytesIO) -> str:
    try:
        return repr(parse(source).raw)
    except ParseError as error:
        return type(error).__name__


def check(data: bytes) -> None:
    try:
        event = parse(data)
    except ParseError:
        salvaged = salvage_event(data.decode("utf-8", "replace"), {})
        json.loads(render_failure(salvaged, "block", "cause")["stdout"] or "{}")
    else:
        check_answers(event)
    # Past its first piece, input that is all there is read another way than a stream is.
    large = b'{"filling":"' + b"x" * PIECE + b'",' + data[1:]
    assert outcome(large) == outcome(io.BytesIO(large))
    check_few_values("{" + data[1:].decode("utf-8", "replace"))


def check_few_values(text: str) -> None:
    """It reads only input of over a megabyte, so it is tried apart. It may give up, but never differ."""
    try:
        value = as_json_value(FewValues(text).value_at(0)[0])
    except (ValueError, LookupError, StopIteration, SystemError, RecursionError):
        return
    assert repr(value) == repr(unchecked_json(text))


def check_answers(event: HookEvent) -> None:
    assert all(isinstance(text, str) for text in [*event.commands, *event.paths, event.session_id])
    is_gate = event.event in GATES
    for answer in [approve(), block("no"), halt("no"), context("note"), *[modify({"command": "ls"})] * is_gate]:
        response = render(event, answer)
        assert isinstance(json.loads(response.stdout or "{}"), dict)
        response.stderr.encode()
        assert response.applied != "skip_prompt"
        assert answer["action"] != "block" or not event.can("block") or response.applied == "block"
