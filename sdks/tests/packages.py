"""Building each SDK's package, and from it, outside the checkout, its examples, its probe and an empty program."""

from __future__ import annotations

import functools
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from codegen import ROOT
from codegen.tools import CACHE, digest, once, program, run_tool

IS_WINDOWS = os.name == "nt"
NOT_SOURCES = ("target", "node_modules", "dist", "bin", "obj", "__pycache__")
EXAMPLES = ("block", "modify", "context", "log")
DOTNET_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType></PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>"""


@dataclass(frozen=True)
class Consumer:
    """A user's project."""

    language: str
    folder: Path

    @property
    def runtime(self) -> Path | None:
        name = {"typescript": "node", "dotnet": "dotnet"}.get(self.language)
        return program(name).resolve() if name else None

    def command(self, name: str) -> list[str]:
        pattern = {"typescript": f"{name}.?js", "dotnet": f"out/{name}.dll"}.get(self.language, f"out/{name}")
        return [str(each) for each in (self.runtime, next(self.folder.glob(pattern))) if each]


def _typescript(sdks: Path, project: Path) -> None:
    run_tool("npm", "ci", "--ignore-scripts", cwd=sdks / "typescript")
    run_tool("npm", "pack", "--pack-destination", sdks, cwd=sdks / "typescript")
    shutil.copytree(sdks / "typescript/examples", project, dirs_exist_ok=True)
    (project / "package.json").write_text("{}")
    (project / "empty.mjs").touch()
    run_tool("npm", "install", next(sdks.glob("*.tgz")), cwd=project)


def _rust(sdks: Path, project: Path) -> None:
    run_tool("cargo", "package", "--no-verify", "--allow-dirty", "--target-dir", sdks, cwd=sdks / "rust")
    shutil.unpack_archive(next(sdks.glob("package/*.crate")), sdks, "gztar")
    # A crate's files all have one fixed date, from which cargo would take an earlier build for fresh.
    shutil.copytree(next(sdks.glob("hookonce-*")), project / "package", copy_function=shutil.copy)
    shutil.copytree(sdks / "rust/examples", project / "src/bin", dirs_exist_ok=True)
    (project / "src/bin/empty.rs").write_text("fn main() {}")
    target = CACHE / "cargo-target"  # shared, so that serde is compiled once
    run_tool("cargo", "build", "--release", "--target-dir", target, cwd=project)
    (project / "out").mkdir()
    for name in (*EXAMPLES, "probe", "endings", "publishing", "empty", "realistic", "handwritten"):
        shutil.copy(target / "release" / name, project / "out")


def _go(sdks: Path, project: Path) -> None:
    """A Go module's package is its source folder."""
    shutil.copytree(sdks / "go", project / "package")
    shutil.copytree(sdks / "go/examples", project, dirs_exist_ok=True)
    shutil.copy(sdks / "wasm/generated/hookonce.wasm", project / "probe")
    (project / "empty").mkdir()
    (project / "empty/main.go").write_text("package main\n\nfunc main() {}\n")
    run_tool(
        "go", "build", "-buildvcs=false", "-trimpath", "-o", "out/", "./...", cwd=project, env={"CGO_ENABLED": "0"}
    )


def _dotnet(sdks: Path, project: Path) -> None:
    run_tool("dotnet", "pack", "--disable-build-servers", "--output", sdks / "feed", cwd=sdks / "dotnet/Hookonce")
    for name in ("Directory.Build.props", "nuget.config"):
        shutil.copy(sdks / "dotnet" / name, project)
    programs = {name: (sdks / "dotnet/examples" / name.title() / "Program.cs").read_text() for name in EXAMPLES}
    programs |= {path.stem: path.read_text() for path in project.glob("*.cs")}
    for name, text in {**programs, "empty": "return;"}.items():
        reference = "" if name in ("empty", "handwritten") else '<PackageReference Include="Hookonce" Version="*" />'
        (project / name).mkdir()
        (project / name / f"{name}.csproj").write_text(DOTNET_PROJECT.format(reference))
        (project / name / "Program.cs").write_text(text)
    listed = "".join(f'<Project Path="{path.relative_to(project)}" />' for path in project.glob("*/*.csproj"))
    (project / "all.slnx").write_text(f"<Solution>{listed}</Solution>")
    options = ["--disable-build-servers", "-c", "Release", "--source", str(sdks / "feed"), f"-p:OutDir={project}/out/"]
    run_tool("dotnet", "build", *options, cwd=project, env={"NUGET_PACKAGES": str(project / "packages")})


BUILDERS: dict[str, Callable[[Path, Path], None]] = {
    "typescript": _typescript,
    "rust": _rust,
    "go": _go,
    "dotnet": _dotnet,
}
# The other builders name their outputs as POSIX does.
LANGUAGES = ["typescript"] if IS_WINDOWS else list(BUILDERS)


def copy_sdks(root: Path, destination: Path) -> None:
    def ignored(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name in NOT_SOURCES and not folder.endswith("src")]

    shutil.copytree(root / "sdks", destination, ignore=ignored, copy_function=shutil.copy)


@functools.cache
def consumer(language: str, root: Path = ROOT) -> Consumer:
    folders = [root / "sdks" / name for name in {language, "rust", "wasm", f"tests/probes/{language}"}]
    files = [
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and not set(path.relative_to(folder).parts[:-1]) & (set(NOT_SOURCES) - {"bin"})
    ]

    def build(folder: Path) -> None:
        copy_sdks(root, folder / "sdks")
        shutil.copytree(folder / "sdks/tests/probes" / language, folder / "project")
        BUILDERS[language](folder / "sdks", folder / "project")
        shutil.rmtree(folder / "sdks")  # what runs must not depend on the sources

    # Windows orders paths without case, and under Wine the name must be the one that Linux built.
    files.sort(key=Path.as_posix)
    name = digest(b"".join(path.read_bytes() for path in [*files, Path(__file__)]))
    return Consumer(language, once(f"sdk-{language}-{name}", build) / "project")
