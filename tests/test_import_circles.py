"""In TypeScript and Rust, imports run one way. import-linter holds that for Python."""

import os
import re
from graphlib import TopologicalSorter

from codegen import ROOT

RUST = ROOT / "sdks/rust/src"


def test_typescript():
    graph = {
        str(path): {
            os.path.normpath(path.parent / f"{name}.ts")
            for name in re.findall(r'from "(\..+)\.js"', path.read_text("utf-8"))
        }
        for path in (ROOT / "sdks/typescript/src").rglob("*.ts")
    }
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_rust_between_folders_and_within_each():
    graph = {}
    for path in RUST.glob("*/*.rs"):
        text, folder = path.read_text("utf-8"), path.parent.name
        others = {name for name in re.findall(r"crate::\{?(\w+)", text) if (RUST / name).is_dir()}
        graph.setdefault(folder, set()).update(others)
        # A name of the folder's own module counts as a use of that, which in turn has all its files.
        used = {name if list(RUST.glob(f"*/{name}.rs")) else "mod" for name in re.findall(r"use super::(\w+)", text)}
        graph[folder, path.stem] = {(folder, name) for name in [*used, *re.findall(r"mod (\w+);", text)]}
    assert {"values", "engine", "process", "sdk"} < set(TopologicalSorter(graph).static_order())
