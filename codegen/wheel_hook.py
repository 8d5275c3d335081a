"""Has Hatchling put the linked module into the wheel. An editable install keeps the separate modules."""

from __future__ import annotations

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version != "editable":
            package = Path(self.root, "src", "hookonce")
            write = runpy.run_path(str(package / "_bundle" / "link.py"))["write_linked_package"]
            files = write(package, Path(self._folder.name))
            build_data["force_include"].update({str(path): place for path, place in files.items()})

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
