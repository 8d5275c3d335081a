"""The TypeScript SDK's compiler and bundler."""

from __future__ import annotations

import functools
import sys
from pathlib import Path

from codegen import ROOT
from codegen.tools import digest, once, run_tool

SDK = ROOT / "sdks/typescript"


@functools.cache
def build_tools(system: str = sys.platform) -> Path:
    """A folder with the SDK's development packages, so that the checkout stays clean."""
    files = {name: (SDK / name).read_bytes() for name in ("package.json", "package-lock.json")}

    def install(folder: Path) -> None:
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        run_tool("npm", "ci", "--ignore-scripts", f"--os={system}", cwd=folder)

    return once(f"typescript-tools-{system}-{digest(files['package-lock.json'])}", install)


def bundled(entry: Path, folder: Path) -> Path:
    script = folder / f"{entry.stem}.cjs"
    esbuild = build_tools() / "node_modules/esbuild/bin/esbuild"
    run_tool("node", esbuild, entry, "--bundle", "--platform=node", f"--outfile={script}", cwd=folder)
    return script
