"""What the rules need to know of PowerShell's, cmd's and Windows's own commands. It loads only for a line with one."""

from __future__ import annotations

from hookonce.hooks._guard._windows._downloads import downloads_on_windows, saved_on_windows
from hookonce.hooks._guard._windows._machine import machine_findings
from hookonce.hooks._guard._windows._trees import deleted_on_windows, permitted_on_windows
from hookonce.hooks._guard._windows._writes import text_written_on_windows, written_on_windows

__all__ = [
    "deleted_on_windows",
    "downloads_on_windows",
    "machine_findings",
    "permitted_on_windows",
    "saved_on_windows",
    "text_written_on_windows",
    "written_on_windows",
]
