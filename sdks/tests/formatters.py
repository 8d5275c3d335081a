"""The formatters that the ready hook `format` knows, at pinned versions."""

from __future__ import annotations

import functools
import sys
from pathlib import Path

from codegen.binaries import pinned_rust
from codegen.tools import digest, from_conda_forge, once, output_of, program, run_tool

FROM_PYPI = ("ruff==0.17.8", "black==26.12.0")
FROM_NPM = ("prettier@3.10.3", "@biomejs/biome@2.6.11")
GO = "go-nocgo=1.26.3"


@functools.cache
def formatter_folders() -> list[Path]:
    """For PATH."""

    def install(folder: Path) -> None:
        output_of(sys.executable, "-m", "venv", folder)
        output_of(folder / "bin/python", "-m", "pip", "install", *FROM_PYPI)
        run_tool("npm", "install", "--ignore-scripts", "--prefix", folder, *FROM_NPM, cwd=folder)

    own = once("formatters-" + digest(repr((sys.base_prefix, FROM_PYPI, FROM_NPM)).encode()), install)
    return [own / "bin", own / "node_modules/.bin", pinned_rust(), from_conda_forge(GO) / "bin", program("node").parent]
