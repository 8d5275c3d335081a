"""From an agent's records to messages, by the rules in its data."""

from __future__ import annotations

import os
import re
from functools import cached_property
from itertools import groupby

from hookonce._core.call import argument_texts, find_call
from hookonce._core.dialect import load_dialect, native_name_of
from hookonce._core.event import build_event, subject_fields
from hookonce._core.files import named_files
from hookonce._core.values import first_text, first_value, is_integer, matches, matches_any, present, texts_at
from hookonce._sdk.event import HookEvent
from hookonce.transcript._records import NotKnown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Literal

    from hookonce._json_text import Object
    from hookonce.transcript._records import Conversation

    Kind = Literal["prompt", "reply", "call", "result"]

CALL_FIELDS = {"nativeTool": ["tool"], "input": ["input"]}


class Message:
    """One step of a conversation.

    kind       "prompt", "reply", "call" or "result"
    text       of a prompt, a reply or a result. "" for a call
    call_id    of a call, and of its result, or None
    tool, native_tool, input, commands, paths
               of a call, as in an event
    exit_code  of a command's result, or None if the transcript does not have it
    has_failed whether the transcript marks a result as an error, or has an exit code other than 0
    """

    def __init__(self, kind: Kind, text: str = "", call_id: str | None = None) -> None:
        self.kind, self.text, self.call_id = kind, text, call_id
        self.native_tool: str | None = None
        self.exit_code: int | None = None
        self.has_failed = False
        self._call: Object = {}

    @property
    def tool(self) -> str | None:
        return self._event.tool if self._event else None

    @property
    def input(self) -> dict[str, Any] | None:
        return self._event.input if self._event else None

    @property
    def commands(self) -> list[str]:
        return self._event.commands if self._event else []

    @property
    def paths(self) -> list[str]:
        return self._event.paths if self._event else []

    @cached_property
    def _event(self) -> HookEvent | None:
        return HookEvent(gate_event(self, "", self._call["folder"])) if self._call else None

    def __repr__(self) -> str:
        return f"Message({self.kind!r}, {self.commands or self.tool or self.text[:60]!r})"


def gate_event(message: Message, project: str, folder: str) -> Object:
    """The event before a call, as a hook would have got it."""
    sent, env = message._call, dict(os.environ)
    dialect = load_dialect(sent["dialect"])
    call = find_call(sent, {**dialect, "fields": CALL_FIELDS}, {})
    assert call is not None
    own = first_text(call["arguments"], call["spec"].get("cwd", []), {})
    files = named_files(call, argument_texts(call, "patch"))
    subject = subject_fields(call, files, [project, folder, own or sent["cwd"] or ""], dialect, env)
    name = native_name_of("tool:before", dialect)
    return build_event({}, env, dialect, name, {"event": "tool:before"}, call, subject)


def holds(condition: Object, subject: Object) -> bool:
    return matches(subject, condition.get("when", {})) and not matches_any(subject, condition.get("unless", []))


def messages_in(conversation: Conversation, folder: str = "") -> Iterator[Message]:
    """The newest first, and at least one. Raises NotKnown."""
    is_empty = True
    for message in _joined(_pieces(conversation, folder)):
        if message.text.strip() or message.kind in ("call", "result"):
            is_empty = False
            yield message
    if is_empty:
        raise NotKnown(f"{conversation.path} has no message yet, or is in a format that hookonce does not know")


def _joined(pieces: Iterator[tuple[Message | None, object]]) -> Iterator[Message]:
    for whole, group in groupby(pieces, lambda piece: piece[1]):
        messages = (message for message, _ in group if message)
        if whole is None:
            yield from messages
        else:
            parts = list(messages)
            yield Message(parts[0].kind, "".join([part.text for part in reversed(parts)]).strip())


def _pieces(conversation: Conversation, folder: str) -> Iterator[tuple[Message | None, object]]:
    """Each message, and what it is a piece of, if anything. A record without one parts the pieces around it."""
    form, seen = conversation.form, set()
    for record in conversation.records():
        if "starts" in form and not conversation.is_whole and matches(record, form["starts"]):
            return
        applying = list(applying_rules(form["message"], record))
        if not applying:
            yield None, None
        for rule, subject in reversed(applying):
            message = _message(rule, subject, form["dialect"], folder)
            key = (rule["kind"], first_text(subject, rule.get("id", []), {}))
            if message is not None and key not in seen:
                if form.get("repeats") and key[1] is not None:
                    seen.add(key)
                yield message, key if rule.get("is_piece") else None


def applying_rules(rules: list[Object], record: Object) -> Iterator[tuple[Object, Object]]:
    """In the record's own order: what it says as a whole, and then each of its parts."""
    for each in dict.fromkeys([rule.get("each") for rule in rules]):
        parts = first_value(record, [each]) if each else [None]
        for part in parts if isinstance(parts, list) else []:
            subject, kinds = {**record, "part": part}, set()
            for rule in rules:
                if rule.get("each") == each and rule["kind"] not in kinds and holds(rule, subject):
                    kinds.add(rule["kind"])
                    yield rule, subject


def _message(rule: Object, subject: Object, dialect: str, folder: str) -> Message | None:
    whole = "\n".join(next(filter(None, (texts_at(subject, [path]) for path in rule.get("text", []))), []))
    inner = re.search(rule["text_in"], whole, re.DOTALL) if "text_in" in rule else None
    text = inner[1] if inner else whole
    if rule["kind"] in ("prompt", "reply"):
        return Message(rule["kind"], text)
    call_id = first_text(subject, rule.get("id", []), {})
    if rule["kind"] == "result":
        message = Message("result", text, call_id)
        code = first_value(subject, rule.get("exit_code", []))
        told = re.search(rule["exit_code_in"], whole) if "exit_code_in" in rule else None
        message.exit_code = code if is_integer(code) else int(told[1]) if told else None
        message.has_failed = bool(message.exit_code) or matches_any(subject, rule.get("failed", []))
        return message
    message = Message("call", "", call_id)
    message.native_tool = rule.get("as_tool") or "__".join(texts_at(subject, rule["tool"]))
    named = {
        key: text if at == ["$text"] else first_value(subject, at) for key, at in rule.get("arguments", {}).items()
    }
    message._call = {
        "dialect": dialect,
        "tool": message.native_tool,
        "input": present(named) or first_value(subject, rule.get("input", [])),
        "cwd": first_text(subject, rule.get("cwd", []), {}),
        "folder": folder,
    }
    return message if message.native_tool.strip() else None
