"""What programs do to files. The everyday ones are linked into this module, and the others load on request."""

from __future__ import annotations

from hookonce.paths._effects._model import Extent
from hookonce.paths._effects._survey import Survey, changed_paths

__all__ = ["Extent", "Survey", "changed_paths"]
