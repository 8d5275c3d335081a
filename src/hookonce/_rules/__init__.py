"""Which rules hold for an event. docs/rules.md describes the language, and `_project/rule_checks.py` makes a book."""

from __future__ import annotations

from hookonce._rules.answers import answer_to
from hookonce._rules.judge import Judge, Match

__all__ = ["Judge", "Match", "answer_to"]
