"""A whole binding of hookonce.wasm, on Python's `wasmtime`. As a script it is a hook that blocks a force push."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import wasmtime

WASM = Path(__file__).resolve().parent.parent / "generated" / "hookonce.wasm"
SCAN_DONE = 0xFFFFFFFF
MAX_BYTES = 64 * 1024 * 1024


class Host:
    def __init__(self, path: Path = WASM) -> None:
        self.store = wasmtime.Store()
        module = wasmtime.Module.from_file(self.store.engine, str(path))
        self.exports: Any = wasmtime.Instance(self.store, module, []).exports(self.store)
        if self.number("abi_version") != 1:
            raise RuntimeError("this module has another ABI")

    def number(self, name: str, *arguments: int | bytes) -> int:
        """Call an export. Bytes are lent to the module, as a pointer and a length."""
        numbers, lent = [], []
        for argument in arguments:
            if isinstance(argument, bytes):
                lent.append((self.number("alloc", len(argument)), len(argument)))
                self.exports["memory"].write(self.store, argument, lent[-1][0])
            numbers += list(lent[-1]) if isinstance(argument, bytes) else [argument]
        result = self.exports[name](self.store, *numbers) or 0
        for pointer, length in lent:
            self.number("dealloc", pointer, length)
        return result & 0xFFFFFFFF

    def result(self, name: str, first: bytes, second: bytes) -> bytes:
        pointer, memory = self.number(name, first, second), self.exports["memory"]
        length = int.from_bytes(memory.read(self.store, pointer, pointer + 4), "little")
        text = bytes(memory.read(self.store, pointer + 4, pointer + 4 + length))
        self.number("dealloc", pointer, 4 + length)
        return text


def main() -> None:
    host = Host()
    payload, state = bytearray(), 0
    while state != SCAN_DONE and len(payload) <= MAX_BYTES and (piece := os.read(0, 65536)):
        payload += piece
        state = host.number("scan", state, piece)
    parsed = host.result("parse", bytes(payload), json.dumps({"env": dict(os.environ)}).encode())
    result = json.loads(parsed)
    request: dict[str, Any] = {"answer": {"action": "approve"}}
    if "error" in result:
        request = {"failure": {"onError": "block", "cause": result["error"]["message"]}}
    elif result["ok"]["event"] == "tool:before" and any("git push --force" in c for c in result["ok"]["commands"]):
        request = {"answer": {"action": "block", "message": "Use --force-with-lease on a branch of your own."}}
    response = json.loads(host.result("serialize", parsed, json.dumps(request).encode()))["ok"]
    sys.stdout.buffer.write(response["stdout"].encode())
    sys.stderr.buffer.write(response["stderr"].encode())
    sys.exit(response["exitCode"])


if __name__ == "__main__":
    main()
