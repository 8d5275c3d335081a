"""The dispatcher: one process that runs all of a file's hooks for one event, and gives their one answer."""

from __future__ import annotations

from hookonce._dispatch.entry import main

__all__ = ["main"]
