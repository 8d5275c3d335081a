"""The TypeScript SDK's built-in core behind the methods of the WebAssembly host, so that one test drives both."""

from __future__ import annotations

import functools
import json
import subprocess
from pathlib import Path

from codegen import ROOT
from codegen.tools import digest, once, program, run_tool
from sdks.wasm.examples.host import SCAN_DONE

SDK = ROOT / "sdks/typescript"


@functools.cache
def build_tools() -> Path:
    """A folder with the SDK's development packages, so that the checkout stays clean."""
    files = {name: (SDK / name).read_bytes() for name in ("package.json", "package-lock.json")}

    def install(folder: Path) -> None:
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        run_tool("npm", "ci", "--ignore-scripts", cwd=folder)

    return once(f"typescript-tools-{digest(files['package-lock.json'])}", install)


def bundled(entry: Path, folder: Path) -> Path:
    script = folder / f"{entry.stem}.cjs"
    esbuild = build_tools() / "node_modules/esbuild/bin/esbuild"
    run_tool("node", esbuild, entry, "--bundle", "--platform=node", f"--outfile={script}", cwd=folder)
    return script


class JavaScriptHost:
    def __init__(self, folder: Path) -> None:
        command = [program("node"), bundled(SDK / "tests/host.ts", folder)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._scanned: list[list[bytes]] = [[]]  # for each state, the pieces that led to it

    def result(self, name: str, *inputs: bytes) -> bytes:
        if not (self.process.stdin and self.process.stdout):
            raise RuntimeError("the host has no pipes")
        self.process.stdin.write(json.dumps([name, *(each.hex() for each in inputs)]).encode() + b"\n")
        self.process.stdin.flush()
        return bytes(self.process.stdout.readline()).rstrip(b"\n")

    def number(self, name: str, state: int, piece: bytes) -> int:
        if state % 2**32 == SCAN_DONE or self.result(name, *self._scanned[state], piece) == b"true":
            return SCAN_DONE
        self._scanned.append([*self._scanned[state], piece])
        return len(self._scanned) - 1
