"""The programs that are compared in each language. The first is empty, and the third is the realistic hook."""

from __future__ import annotations

import os
import platform
import shutil
import sys
from pathlib import Path

from benchmarks.entries import SMALL, whole_entries
from benchmarks.timing import Program
from codegen import ROOT
from codegen.environments import bare_python, install_hookonce, packages_of, pip_install
from codegen.tools import output_of, run_tool
from hookonce._install.names import READY_START
from sdks.tests.packages import consumer

PROGRAMS = ROOT / "benchmarks" / "programs"
PYTHON_PEERS = {"polyhook": "0.2.0", "agentseam": "0.3.5", "cchooks": "0.1.5"}
TYPESCRIPT_PEER = "@polyhook/sdk@0.1.11"
# On Claude Code's payload after a tool, polyhook gives a hook no output, and agentseam prints no refusal.
BEFORE_A_TOOL = ("small", "write")
SMALLEST, REALISTIC, HANDWRITTEN = "hookonce, the README's hook", "hookonce, three checks", "By hand, for one agent"
CONSOLE_SCRIPT = "from hookonce.__main__ import main; main()"
SHELL_HOOK = "read -r event; case $event in *'git push --force'*) echo 'Refused by policy.' >&2; exit 2;; esac"


def python_lineup(folder: Path) -> tuple[str, list[Program]]:
    python = bare_python(folder / "python")
    install_hookonce(python, ROOT)
    peers = {
        name: version for name, version in PYTHON_PEERS.items() if name != "polyhook" or sys.version_info >= (3, 10)
    }
    pip_install(packages_of(python), "--upgrade", *(f"{name}=={version}" for name, version in peers.items()))

    def script(name: str, path: Path, refuses: tuple[str, ...] = Program.refuses) -> Program:
        return Program(name, [str(python), str(path)], refuses)

    def small_only(name: str, *arguments: str) -> Program:
        return Program(name, [str(python), *arguments], SMALL, SMALL)

    return f"Python {platform.python_version()}", [
        Program("Empty", [str(python), "-c", "pass"], (), (*Program.loads, "passing")),
        script(SMALLEST, ROOT / "examples" / "block.py", SMALL),
        script(REALISTIC, PROGRAMS / "realistic.py"),
        *([] if os.name == "nt" else whole_entries(python, folder)),
        small_only("hookonce, `guard`", "-I", "-c", READY_START.format("guard")),
        small_only("hookonce, `guard` through `-m`", "-m", "hookonce.hooks.guard"),
        small_only("`hookonce run` and a shell", "-c", CONSOLE_SCRIPT, "run", "--", "sh", "-c", SHELL_HOOK),
        script(HANDWRITTEN, PROGRAMS / "handwritten.py"),
        *(
            script(
                f"{name} {version}",
                PROGRAMS / f"with_{name}.py",
                Program.refuses if name == "cchooks" else BEFORE_A_TOOL,
            )
            for name, version in peers.items()
        ),
    ]


def sdk_lineup(language: str, folder: Path) -> tuple[str, list[Program]]:
    built = consumer(language)
    programs = [
        Program("Empty", built.command("empty"), ()),
        Program(SMALLEST, built.command("block"), SMALL),
        Program(REALISTIC, built.command("realistic")),
        Program(HANDWRITTEN, built.command("handwritten")),
    ]
    if language == "go":
        programs.append(
            Program("hookonce.wasm on wazero", [*built.command("probe"), "own-runtime", "block"], SMALL, SMALL)
        )
    if language != "typescript":
        return {"rust": "Rust", "go": "Go", "dotnet": ".NET"}[language], programs
    (folder / "package.json").write_text("{}")
    run_tool("npm", "install", "--ignore-scripts", TYPESCRIPT_PEER, cwd=folder)
    peer = [str(built.runtime), str(shutil.copy(PROGRAMS / "with_polyhook.mjs", folder))]
    title = f"TypeScript on Node {output_of(str(built.runtime), '--version')[1:]}"
    return title, [*programs, Program(TYPESCRIPT_PEER.replace("sdk@", "sdk "), peer, BEFORE_A_TOOL)]
