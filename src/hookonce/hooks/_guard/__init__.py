"""The rules of `guard`: what in a call's commands is harmful, and what cannot be told."""

from __future__ import annotations

from hookonce.hooks._guard._judge import RULES, Guard

__all__ = ["RULES", "Guard"]
