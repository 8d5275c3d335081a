"""Which rules hold for an event. docs/rules.md describes the language, and `_project/rule_checks.py` makes a book."""

from __future__ import annotations

from hookonce._rules.answers import answer_to
from hookonce._rules.judge import Judge, Match
from hookonce._rules.runs import Runs

__all__ = ["Judge", "Match", "Runs", "answer_to"]
