"""Hiding what looks like a secret. Only forms that ordinary code does not have: the model must read that as it is."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MASK = "[masked]"
# Each is tried only on a text that has its clue. What the group `keep` matches stays.
FORMS = [
    ("PRIVATE KEY", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{40})"
                    r"[\s\S]*?(?:-----END [A-Z ]{0,40}-----|\Z)"),
    ("IA", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("_", r"\b(?:gh[pousr]_|github_pat_|npm_|hf_|[sr]k_live_)(?=[A-Za-z_]{0,60}[0-9])[A-Za-z0-9_]{24,}"),
    ("-", r"(?<![\w-])(?:sk-|xox[abprs]-|glpat-|pypi-)(?=[\w-]{0,60}[A-Z])(?=[\w-]{0,60}[0-9])[\w-]{20,}"),
    ("AIza", r"\bAIza[\w-]{35}"),
    ("eyJ", r"(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}"),
    ("://", r"(?P<keep>://[^\s:/@]{0,100}:)(?![$<{%*])[^\s/@]{3,200}(?=@)"),
    ("Bearer ", r"(?P<keep>\bBearer )(?=[\w.~+/-]{0,60}[0-9])[\w.~+/-]{20,}=*"),
    ("=", r"(?P<keep>(?<![A-Za-z])(?:SECRET|TOKEN|PASSWORD|PASSWD|(?:API|SECRET|PRIVATE|ACCESS)_?KEY)=[\"']?)"
          r"(?![$<{%*/])(?![A-Za-z_.]{1,100}[(\[])[^\s\"']{8,}"),
]  # fmt: skip


def masked(text: str, more: Iterable[str] = ()) -> str:
    """`more` are regular expressions."""
    for clue, form in [*FORMS, *(("", form) for form in more)]:
        if clue in text:
            text = re.sub(form, _hidden, text)
    return text


def _hidden(found: re.Match[str]) -> str:
    kept = found.groupdict().get("keep") or ""
    return kept + MASK if found[0] != kept else kept
