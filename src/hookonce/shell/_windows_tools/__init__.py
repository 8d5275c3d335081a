"""Windows's programs, from any shell: how they read their line, and what they start. It loads only on request."""

from hookonce.shell._windows_tools._launchers import windows_launches
from hookonce.shell._windows_tools._programs import Switches, on_its_drive

__all__ = ["Switches", "on_its_drive", "windows_launches"]
