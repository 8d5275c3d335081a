"""The rules of `lock`. Each gives its name and its message where it holds."""

from __future__ import annotations

from hookonce.hooks._lock._commands import locked_commands
from hookonce.hooks._lock._files import changed_files

__all__ = ["changed_files", "locked_commands"]
