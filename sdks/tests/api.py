"""The public API of the Rust, Go and .NET SDKs and of the module, a line for each name.

`python -m sdks.tests.api` rewrites the snapshots in sdks/tests/snapshots/.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import wasmtime

from codegen import ROOT
from codegen.binaries import WASM, pinned_rust
from codegen.tools import CACHE, output_of, run_tool
from sdks.tests.packages import consumer

SNAPSHOTS = Path(__file__).with_name("snapshots")


def _with_owners(declaration: str) -> Iterator[str]:
    """Each member of a block on a line with its owner, so that lines compare as a set."""
    owner = ""
    for line in declaration.splitlines():
        text = " ".join(line.split())
        if text and not line[0].isspace():
            owner = text.rstrip(" {(")
            yield from [owner] * (text not in ("}", ")"))
        elif text and not text.startswith(("//", "/*")):
            yield f"{owner}: {text.rstrip(',')}"


def _rust() -> Iterator[str]:
    # By the pinned compiler, since rustdoc's pages change between versions.
    target = CACHE / "cargo-doc"
    package = consumer("rust").folder
    output_of(
        "cargo", "doc", "--no-deps", "-p", "hookonce", "--target-dir", target, search_path=[pinned_rust()], cwd=package
    )
    index = (target / "doc/hookonce/index.html").read_text()
    for name in set(re.findall(r'href="(\w+\.\w+\.html)"', index)):
        page = (target / "doc/hookonce" / name).read_text().split('id="synthetic-implementations"')[0]
        page = re.sub(r"<summary class=\"hideme\"><span>Show.*?</summary>", "", page)
        own = page.split('id="trait-implementations"')[0]
        is_block = name.startswith(("struct.", "enum."))
        for each in re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL):
            text = _plain(each).replace("#[non_exhaustive]", "#[non_exhaustive] ").replace("] \n", "] ")
            yield from _with_owners(text) if is_block else [" ".join(text.split())]
        yield from (_plain(each) for each in re.findall(r'<h3 class="code-header">(impl.*?)</h3>', page))
        for each in re.findall(r'<h4 class="code-header">(pub .*?)</h4>', own, re.DOTALL):
            yield f"{name.split('.')[1]}: {' '.join(_plain(each).split())}"


def _plain(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup))


def _go() -> Iterator[str]:
    text = run_tool("go", "doc", "-all", ".", cwd=ROOT / "sdks/go")
    return _with_owners("\n".join(re.findall(r"^(?:(?:const|var|func|type) |\t|[})]$).*", text, re.MULTILINE)))


def _dotnet() -> Iterator[str]:
    return iter(
        re.sub(r"\b(System|Hookonce)(\.\w+)*\.", "", output_of(*consumer("dotnet").command("api"))).splitlines()
    )


def _wasm() -> Iterator[str]:
    for export in wasmtime.Module.from_file(wasmtime.Engine(), str(ROOT / WASM)).exports:
        if isinstance(export.type, wasmtime.FuncType):
            parameters, results = (", ".join(map(str, types)) for types in (export.type.params, export.type.results))
            yield f"{export.name}({parameters}) -> ({results})"
        elif not export.name.startswith("__"):  # the linker's own
            yield export.name


READERS: dict[str, Callable[[], Iterator[str]]] = {"rust": _rust, "go": _go, "dotnet": _dotnet, "wasm": _wasm}

if __name__ == "__main__":
    for language, read in READERS.items():
        (SNAPSHOTS / f"{language}.txt").write_text("".join(f"{line}\n" for line in sorted(set(read()))))
