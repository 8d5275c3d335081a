"""The readers of PowerShell and cmd. They load only for a line that has one of these."""

from __future__ import annotations

from hookonce.shell._windows._cmd_walk import CmdWalker
from hookonce.shell._windows._parameters import Method, is_cmdlet
from hookonce.shell._windows._ps_walk import PowerShellWalker

__all__ = ["CmdWalker", "Method", "PowerShellWalker", "is_cmdlet"]
