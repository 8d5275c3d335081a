"""The decision log as one self-contained page."""

from __future__ import annotations

from hookonce._report.page import page_of

__all__ = ["page_of"]
