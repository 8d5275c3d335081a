"""What secrets look like in text, and what only resembles one."""

from __future__ import annotations

import re

# fmt: off
KEY_START = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
# Line breaks, also escaped ones, quotes, line numbers, a search's file names, and headers. Code has brackets.
_BETWEEN_LINES = r"(?:(?!-----)[^(){};=]){0,200}?"
KEY_BODY = rf"{_BETWEEN_LINES}(?P<first>[A-Za-z0-9+/]{{40,}})(?:{_BETWEEN_LINES}[A-Za-z0-9+/]{{40,}})*=*"
KEY_END = r"(?:(?!-----)[\s\S]){0,400}-----END [A-Z ]{0,40}-----"

CLUES_OF_NAMES = ("pass", "_pwd", "secret", "token", "key", "auth")
NAMED_VALUE = (
    r"(?P<keep>(?P<word>(?=[PSTAEMC_psatemc])(?i:pass(?:word|wd|phrase)|_pass|_pwd|secret(?:_?key(?:_base)?)?|token|"
    r"auth|(?:api|access|account|private|signing|encryption|master|client|app)[_-]?key(?:-data)?))"
    r"(?P<sign>(?:\\?[\"'])?\]?[ \t]{0,40}(?::=|=>|[=:])[ \t]{0,40})(?P<quote>\\?[\"'])?)"
    r"(?P<value>(?(quote)[^\s\"'\\]|[^\s\"'\\,;&`)]){6,})"
)
# fmt: on
STAND_IN = (
    r"(?i)[$<{%*/~(\[.@#:=!]|.*(?:\$[{(]|[{][{]|\.\.\.|x{6}|\*\*\*|://)|(?:your|my|some|the|replace|insert|enter)[_-]|"
    r"(?:pass(?:wd|word)?|pwd|secret|token|bar|string|changeme|example|redacted|undefined|true|false|null|none)$"
)
AFTER_A_VARIABLE = r"[,)]|;(?!\w)"  # a connection string goes on after its `;`
CONSTANT = r"[A-Z]+(?:_[A-Z]+)+"
EXPRESSION = r"[A-Za-z_][\w.?]*(?:[(\[<]|\.[A-Za-z_][A-Za-z_.]*(?:$|=))"
# `token` alone is also a word of parsers.
BEFORE_A_SECRET_TOKEN = r"(?i)(?:api|auth|access|refresh|session|bearer|bot|id|private|secret)[_-]?$"
MOST_IN_WORDS = 0.8


def looks_random(text: str) -> bool:
    """Chance mixes digits, capitals and small letters. In a name, also in camelCase, most letters make words."""
    sample = text[:200]
    pieces = re.findall(r"[A-Z]?[a-z]{3,}|[a-z]+|[A-Z]+|[0-9]+", sample)
    kinds = sum(any(map(is_kind, sample)) for is_kind in (str.isdigit, str.islower, str.isupper))
    if kinds < 2:
        return sample.isalpha() and sample.isupper() and len(set(sample)) > 7
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and piece[1:].islower())
    return in_words < MOST_IN_WORDS * len("".join(pieces)) and len(set(sample)) > 3


def is_stand_in(value: str) -> bool:
    """A variable, a path, or what a manual writes in the place of a secret."""
    return re.match(STAND_IN, value[:200]) is not None


def is_named_secret(found: re.Match[str]) -> bool:
    """Whether a match of NAMED_VALUE gives a secret to its name, and not a variable, a type or a word."""
    value, word, is_quoted = found["value"][:200], found["word"], found["quote"] is not None
    after = found.string[found.end() : found.end() + 2]
    is_variable = value.isidentifier() and re.match(AFTER_A_VARIABLE, after) and sum(map(str.isdigit, value)) < 4
    is_code = not is_quoted and (is_variable or re.match(EXPRESSION, value))
    is_sentence = is_quoted and after[:1].isspace()
    if is_code or is_sentence:
        return False
    if word.lower() == "auth":  # Docker's and npm's logins; anywhere else it names code
        return (is_quoted or found["sign"] == "=") and _is_generated(value)
    if _is_generated(value):
        return True
    if is_stand_in(value):
        return False
    if word.isupper() and found["sign"] == "=":  # a variable of the environment, unless it is in minified code
        return value.lower() != word.lower() and after[:2] not in ('",', "',") and not re.fullmatch(CONSTANT, value)
    before = found.string[max(found.start() - 20, 0) : found.start()]
    if word.lower() == "token" and not re.search(BEFORE_A_SECRET_TOKEN, before):
        return False
    has_letter_and_digit = any(map(str.isalpha, value)) and any(map(str.isdigit, value))
    return len(value) >= 8 and (has_letter_and_digit or (word.isupper() and not is_quoted and "-" in value))


def _is_generated(value: str) -> bool:
    is_path = value.startswith("/") and ("." in value or value.count("/") * 10 > len(value))
    is_name = value.isalpha() and len(value) < 32
    if is_path or is_name or re.search(r"(?i)(?:token|secret|key|password)$|x{6}|\.\.\.", value):
        return False
    return re.fullmatch(r"[\w+/][\w+/=.~-]{15,}", value) is not None and looks_random(value)
