"""Which words of a command may be files. `_effects` adds what the well-known programs do to them."""

from __future__ import annotations

from hookonce.paths._words._file_words import LOADS, SEPARATORS
from hookonce.paths._words._mentions import Use, is_pattern, may_exist, mentioned_files, words_by_shell

__all__ = ["LOADS", "SEPARATORS", "Use", "is_pattern", "may_exist", "mentioned_files", "words_by_shell"]
