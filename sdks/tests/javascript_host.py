"""The TypeScript SDK's built-in core behind the methods of the WebAssembly host, so that one test drives both."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from codegen.tools import program
from sdks.tests.typescript_tools import SDK, bundled
from sdks.wasm.examples.host import SCAN_DONE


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
