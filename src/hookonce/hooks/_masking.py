"""Hiding what looks like a secret. Only forms that ordinary code does not have: the model must read that as it is."""

from __future__ import annotations

import re

from hookonce.hooks._secret_clues import FORMS, TOKEN_PREFIXES
from hookonce.hooks._secret_forms import (
    CLUES_OF_NAMES,
    KEY_BODY,
    KEY_END,
    KEY_START,
    NAMED_VALUE,
    is_named_secret,
    is_stand_in,
    looks_random,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MASK = "[masked]"


def masked(text: str, more: Iterable[str] = ()) -> str:
    """`more` are regular expressions. Compiling takes longer than most searches, so each form waits for its clue."""
    if "PRIVATE KEY" in text:
        text = _without_private_keys(text)
    for body, prefixes in TOKEN_PREFIXES.items():
        for prefix in prefixes.split():
            if prefix in text:
                # A look behind that comes first would be tried at every character.
                start = re.escape(prefix)
                text = re.sub(rf"{start}(?<!(?<!\\)[A-Za-z0-9_-]{start})(?P<body>{body})", _hidden_token, text)
    for clue, form in FORMS:
        if clue in text:
            text = re.sub(form, _hidden_unless_stand_in, text)
    lower_case = text.lower()
    if any(clue in lower_case for clue in CLUES_OF_NAMES):
        text = re.sub(NAMED_VALUE, _hidden_value, text)
    for form in more:
        text = re.sub(form, _hidden, text)
    return text


def _without_private_keys(text: str) -> str:
    """Each from its first line to its last, or to the end of what is there of it."""
    kept, done = [], 0
    body, last_line = re.compile(KEY_BODY), re.compile(KEY_END)
    for start in re.finditer(KEY_START, text):
        found = body.match(text, start.end()) if start.start() >= done else None
        if found and looks_random(found["first"]):
            kept += [text[done : start.start()], MASK]
            done = (last_line.match(text, found.end()) or found).end()
    return "".join(kept) + text[done:]


def _hidden(found: re.Match[str]) -> str:
    """What the group `keep` matches stays."""
    kept = found.groupdict().get("keep") or ""
    return kept + MASK if found[0] != kept else kept


def _hidden_token(found: re.Match[str]) -> str:
    return MASK if looks_random(found["body"]) else found[0]


def _hidden_unless_stand_in(found: re.Match[str]) -> str:
    return found[0] if is_stand_in(found[0].removeprefix(found.groupdict().get("keep") or "")) else _hidden(found)


def _hidden_value(found: re.Match[str]) -> str:
    return _hidden(found) if is_named_secret(found) else found[0]
