"""Build hookonce.wasm and its translation to Go. The same sources give the same bytes, in any folder."""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path

from codegen import ROOT, BuildError
from codegen.tools import from_conda_forge, output_of, run_tool

RUST_VERSION = "1.96.0"
WASM2GO = "github.com/ncruces/wasm2go@v0.4.22"
TARGET = "wasm32-unknown-unknown"
WASM = "sdks/wasm/generated/hookonce.wasm"
GO = "sdks/go/internal/generated/core.go"


def pinned_rust() -> Path:
    return from_conda_forge(f"rust={RUST_VERSION}", f"rust-std-{TARGET}={RUST_VERSION}") / "bin"


def built_binaries(root: Path) -> dict[str, bytes]:
    tools = pinned_rust()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = f"--remap-path-prefix={root}=hookonce\x1f--remap-path-prefix={tools.parent}=rust"
        build = ["cargo", "build", "--locked", "--release", "--target", TARGET, "--target-dir", name]
        output_of(*build, search_path=[tools], cwd=root / "sdks/wasm", env={"CARGO_ENCODED_RUSTFLAGS": flags})
        wasm = folder / TARGET / "release" / "hookonce_abi.wasm"
        run_tool("go", "run", WASM2GO, "-pkg", "generated", "-o", "core.go", wasm, cwd=folder)
        return {WASM: wasm.read_bytes(), GO: _with_room_to_grow((folder / "core.go").read_bytes())}


def _with_room_to_grow(go: bytes) -> bytes:
    """Otherwise the first allocation copies all of the memory, which costs more than the rest of a hook."""
    changes = {
        rb"(m\.memory = make\(\[\]byte, \w+)\)": rb"\1, 2<<20)",
        # Spare capacity is zero already. Clearing it again would make the system hand out every page of it.
        rb"\*mem = append\(buf, make\(\[\]byte, int\(new<<16\)-len\)\.\.\.\)": (
            rb"*mem = slices.Grow(buf, int(new<<16)-len)[:new<<16]"
        ),
        rb'\t"math/bits"\n': rb'\g<0>\t"slices"\n',
    }
    for pattern, replacement in changes.items():
        go, count = re.subn(pattern, replacement, go)
        if count != 1:
            raise BuildError(f"{WASM2GO} no longer makes its memory as codegen/binaries.py expects")
    return go


def write_binaries(root: Path) -> None:
    for name, content in built_binaries(root).items():
        (root / name).write_bytes(content)
        print(f"wrote {name}, {len(content)} bytes")


if __name__ == "__main__":
    try:
        write_binaries(ROOT)
    except BuildError as error:
        sys.exit(str(error))
