"""Runs a launched bridge in an interpreter that has no hookonce.

Usage: start.py MODULE SETTINGS ARGUMENT...
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import types

PACKAGE = "hookonce_bridges"


def main(module: str, settings: str, *arguments: str) -> int | str | None:
    folder = os.path.dirname(os.path.realpath(__file__))
    # The agent's own imports must not find our files.
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != folder]
    sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [folder]
    code: int | str | None = importlib.import_module(f"{PACKAGE}.{module}").main(json.loads(settings), list(arguments))
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
