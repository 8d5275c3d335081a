"""Each language's usual linter and type checker, on a copy so that the checkout stays clean."""

import shutil

import pytest

from codegen import ROOT
from codegen.tools import CACHE, output_of, program, run_tool
from sdks.tests.packages import consumer, copy_sdks
from sdks.tests.systems import needs_other_toolchains

CARGO = {"CARGO_TARGET_DIR": str(CACHE / "cargo-lint")}


@pytest.fixture(scope="module")
def sdks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lint") / "sdks"
    copy_sdks(ROOT, folder)
    return folder


def test_typescript(sdks):
    run_tool("npm", "ci", "--ignore-scripts", cwd=sdks / "typescript")
    run_tool("npm", "run", "lint", cwd=sdks / "typescript")
    tsc = sdks / "typescript/node_modules/typescript/bin/tsc"
    options = ["--noEmit", "--strict", "--module", "node16", "--target", "es2022", "narrowing.mts"]
    assert run_tool("node", tsc, *options, cwd=consumer("typescript").folder) == ""


def test_bridges(sdks):
    """The parts are formatted one by one, and linted as they are installed: joined."""
    run_tool("npm", "ci", "--ignore-scripts", cwd=sdks / "typescript")
    folder = sdks.parent / "bridges"
    parts = shutil.copytree(ROOT / "src/hookonce/_bridges", folder / "parts")
    (folder / "biome.json").write_text((sdks / "biome.json").read_text().replace("*.cjs", "*.js"))
    (folder / "joined").mkdir()
    for part in set(parts.glob("*.js")) - {parts / "hooks.js"}:
        (folder / "joined" / part.name).write_bytes((parts / "hooks.js").read_bytes() + part.read_bytes())
    biome = ["node", sdks / "typescript/node_modules/@biomejs/biome/bin/biome"]
    run_tool(*biome, "format", "parts", cwd=folder)
    # No agent uses all of the shared helpers.
    for rules in ("--skip=correctness/noUnusedVariables", "--only=correctness/noUndeclaredVariables"):
        run_tool(*biome, "lint", "--error-on-warnings", rules, "joined", cwd=folder)


def test_the_reports_script_and_styles(sdks):
    run_tool("npm", "ci", "--ignore-scripts", cwd=sdks / "typescript")
    folder = shutil.copytree(ROOT / "src/hookonce/_report", sdks.parent / "report")
    biome = sdks / "typescript/node_modules/@biomejs/biome/bin/biome"
    run_tool("node", biome, "lint", "--error-on-warnings", "search.js", "page.css", cwd=folder)


@needs_other_toolchains
def test_rust(sdks):
    (sdks / "tests/probes/rust/package").symlink_to(sdks / "rust")
    for crate in ("rust", "wasm", "tests/probes/rust"):
        assert run_tool("cargo", "fmt", "--check", cwd=sdks / crate) == ""
        run_tool("cargo", "clippy", "--all-targets", "--", "-D", "warnings", cwd=sdks / crate, env=CARGO)
    assert "1 passed" in run_tool("cargo", "test", "--doc", cwd=sdks / "rust", env=CARGO)
    (sdks / "tests/probes/rust/package").unlink()


@needs_other_toolchains
def test_go(sdks):
    gofmt = f"{run_tool('go', 'env', 'GOROOT', cwd=sdks)}/bin/gofmt"
    assert output_of(shutil.which(gofmt) or program("go").with_name("gofmt"), "-l", sdks) == ""
    run_tool("go", "vet", "./probe", cwd=consumer("go").folder)
    assert "ok" in run_tool("go", "test", ".", cwd=ROOT / "sdks/go")  # the fuzz targets, on their seeds
    for system in ("linux", "darwin", "windows"):
        run_tool("go", "vet", ".", "./examples/...", cwd=sdks / "go", env={"GOOS": system})


@needs_other_toolchains
def test_dotnet(sdks):
    assert run_tool("dotnet", "format", "--verify-no-changes", cwd=sdks / "dotnet/Hookonce") == ""
    assert run_tool("dotnet", "format", "whitespace", "--folder", "--verify-no-changes", cwd=sdks) == ""


@pytest.mark.parametrize(
    ("sdk", "example"),
    [("typescript", "block.mjs"), ("rust", "block.rs"), ("go", "block/main.go"), ("dotnet", "Block/Program.cs")],
)
def test_the_readme_shows_the_block_example(sdk, example):
    folder = ROOT / "sdks" / sdk
    assert (folder / "examples" / example).read_text("utf-8") in (folder / "README.md").read_text("utf-8")
