"""The guard's packs, as they are written. A hook has them ready-made, in `_generated/packs.py`."""

from __future__ import annotations

from pathlib import Path

import hookonce.hooks
from hookonce._project.checker import Table
from hookonce._project.rule_checks import RuleChecker

FOLDER = Path(hookonce.hooks.__file__).with_name("packs")


def written_packs() -> dict[str, list[Table]]:
    return {path.stem: RuleChecker(str(path), path.read_bytes()).rule_file() for path in sorted(FOLDER.glob("*.toml"))}
