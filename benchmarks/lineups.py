"""The programs that are compared in each language. The first is empty, and the third is the realistic hook."""

from __future__ import annotations

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import Program
from codegen import ROOT
from codegen.environments import bare_python, install_hookonce, packages_of, pip_install
from codegen.tools import output_of, run_tool
from hookonce._install.names import READY_START
from sdks.tests.packages import consumer

PROGRAMS = ROOT / "benchmarks" / "programs"
PYTHON_PEERS = {"polyhook": "0.2.0", "agentseam": "0.3.5", "cchooks": "0.1.5"}
TYPESCRIPT_PEER = "@polyhook/sdk@0.1.11"
SMALL = ("small",)
WITH_A_PASS = ("small", "passing")
# On Claude Code's payload after a tool, polyhook gives a hook no output, and agentseam prints no refusal.
BEFORE_A_TOOL = ("small", "write")
SMALLEST, REALISTIC, HANDWRITTEN = "hookonce, the README's hook", "hookonce, three checks", "By hand, for one agent"
CONSOLE_SCRIPT = "from hookonce.__main__ import main; main()"
GUARDS = '[hooks.guard]\npacks = ["all"]\n[hooks.secrets]\n'
# Rule after rule takes these in turn, with its own number. One in five is about git, so it has to be judged.
RULES = [
    'command = "git task{}"',
    'command = "tool{} deploy --force"\nunless = "--dry-run"',
    'command = "npm run script{}"',
    'write = "generated{}/"',
    'read = ["*.secret{0}", "/private{0}/"]',
]


def rules(count: int) -> str:
    return "".join(f'[rules.r{n}]\n{RULES[n % len(RULES)].format(n)}\nblock = "Leave that."\n' for n in range(count))


UNLOGGED = "The whole entry, those, with the log off"
# The tables of a hookonce.toml, and whether they refuse the small load.
FILES = {
    "The whole entry, no hook applies": ('[hooks.guard]\ntools = ["web_fetch"]', False),
    "The whole entry, `guard` and `secrets`": ("[hooks.guard]\n[hooks.secrets]", True),
    UNLOGGED: ("[hooks.guard]\n[hooks.secrets]", True),
    "The whole entry, `init`'s file: those, all packs and `lock`": (GUARDS + "[hooks.lock]", True),
    "The whole entry, `guard`, `secrets`, all packs and 50 rules": (GUARDS + rules(50), True),
    "The whole entry, those, with 500 rules": (GUARDS + rules(500), True),
    "The whole entry, `guard`, `secrets` and a function": (
        '[hooks.guard]\n[hooks.secrets]\n[hooks.own]\ncall = "own.py:handle"\non = ["tool:before"]',
        True,
    ),
}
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
        *([] if os.name == "nt" else _through_entries(python, folder)),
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


def _through_entries(python: Path, folder: Path) -> list[Program]:
    """Claude Code's entry, by its shell, in a project whose own Python is the empty program's."""
    programs = []
    for number, (name, (tables, refuses)) in enumerate(FILES.items()):
        project = folder / f"project-{number}"
        (project / ".git").mkdir(parents=True)
        (project / ".venv").symlink_to(python.parents[1])
        (project / "hookonce.toml").write_text(f'version = 1\nagents = ["claude-code"]\n{tables}\n')
        (project / "own.py").write_text("def handle(event):\n    return None\n")
        env = {"HOME": str(folder), "CLAUDE_PROJECT_DIR": str(project), "HOOKONCE_LOG": "off" * (name == UNLOGGED)}
        subprocess.run(
            [sys.executable, "-m", "hookonce", "sync"], cwd=project, env=env, capture_output=True, check=True
        )
        entry = json.loads((project / ".claude/settings.json").read_bytes())["hooks"]["PreToolUse"][0]["hooks"][0]
        command = ["/bin/sh", "-c", entry["command"]]
        programs.append(Program(name, command, SMALL if refuses else (), WITH_A_PASS, env))
    return [*programs, _as_managed(python, folder)]


def _as_managed(python: Path, folder: Path) -> Program:
    """Its launcher, moved out of /etc."""
    own = folder / "managed/etc/hookonce"
    syncing = [sys.executable, "-m", "hookonce", "sync", "--managed", "managed", "--agent", "claude-code"]
    subprocess.run(syncing, cwd=folder, capture_output=True, check=True)
    (own / "python").symlink_to(python)
    (own / "run").write_text((own / "run").read_text().replace("/etc/hookonce", str(own)))
    command = ["/bin/sh", str(own / "run"), "claude-code", "tool:before"]
    return Program("An organisation's launcher, with `init`'s file", command, SMALL, SMALL, {"HOME": str(folder)})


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
