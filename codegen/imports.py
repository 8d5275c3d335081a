"""Runs import-linter, which has no module to run, on the layers in pyproject.toml."""

import sys

from importlinter.cli import lint_imports

sys.exit(lint_imports(no_cache=True))
