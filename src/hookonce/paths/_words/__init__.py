"""Which words of a command may be files. `_effects` adds what the well-known programs do to them."""

from __future__ import annotations

from hookonce.paths._words._any_shell import is_pattern, may_exist, words_by_shell
from hookonce.paths._words._file_words import LOADS, SEPARATORS

__all__ = ["LOADS", "SEPARATORS", "is_pattern", "may_exist", "words_by_shell"]
