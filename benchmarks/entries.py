"""What people really run: Claude Code's whole entry in a project, and another guard beside it."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import Program
from hookonce._install.first_file import FIRST_FILE

SMALL = ("small",)
WITH_A_PASS = ("small", "passing")
OTHER_GUARD = "cc-safety-net@2.4.5"
INITS_FILE = FIRST_FILE[FIRST_FILE.index("[hooks.") :]
# Rule after rule takes these in turn, with its own number. One in five is about git, so it has to be judged.
RULES = [
    'command = "git task{}"',
    'command = "tool{} deploy --force"\nunless = "--dry-run"',
    'command = "npm run script{}"',
    'write = "generated{}/"',
    'read = ["*.secret{0}", "/private{0}/"]',
]
UNLOGGED = "The whole entry, `init`'s file, with the log off"
# The tables of a hookonce.toml, and whether they refuse the small load.
FILES = {
    "The whole entry, no hook applies": ('[hooks.guard]\ntools = ["web_fetch"]', False),
    "The whole entry, `guard` and `secrets`": ("[hooks.guard]\n[hooks.secrets]", True),
    "The whole entry, `init`'s file": (INITS_FILE, True),
    UNLOGGED: (INITS_FILE, True),
    "The whole entry, `init`'s file and a function": (
        INITS_FILE + '[hooks.own]\ncall = "own.py:handle"\non = ["tool:before"]',
        True,
    ),
}


def rules(count: int) -> str:
    return "".join(f'[rules.r{n}]\n{RULES[n % len(RULES)].format(n)}\nblock = "Leave that."\n' for n in range(count))


def project_with(tables: str, python: Path, project: Path) -> dict[str, str]:
    """Its own Python is the empty program's, and it has a home of its own. Gives its environment."""
    (project / ".git").mkdir(parents=True)
    (project / ".venv").symlink_to(python.parents[1])
    (project / "hookonce.toml").write_text(f'version = 1\nagents = ["claude-code"]\n{tables}\n')
    (project / "own.py").write_text("def handle(event):\n    return None\n")
    env = {"HOME": f"{project}-home", "CLAUDE_PROJECT_DIR": str(project)}
    os.mkdir(env["HOME"])
    subprocess.run([sys.executable, "-m", "hookonce", "sync"], cwd=project, env=env, capture_output=True, check=True)
    return env


def entry_of(env: dict[str, str], event: str = "PreToolUse") -> list[str]:
    settings = json.loads(Path(env["CLAUDE_PROJECT_DIR"], ".claude/settings.json").read_bytes())
    return ["/bin/sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]]


def whole_entries(python: Path, folder: Path) -> list[Program]:
    bare = shlex.join([str(python), "-I", "-S", "-c", "import os; os._exit(0)"])
    floor = ["/bin/sh", "-c", shlex.join(["sh", "-c", f"{bare}; :"])]
    programs = [Program("An entry's shells and its Python, without hookonce", floor, (), WITH_A_PASS)]
    for number, (name, (tables, refuses)) in enumerate(FILES.items()):
        env = {**project_with(tables, python, folder / f"project-{number}"), "HOOKONCE_LOG": "off" * (name == UNLOGGED)}
        programs.append(Program(name, entry_of(env), SMALL if refuses else (), WITH_A_PASS, env))
    return [*programs, _as_managed(python, folder), *_other_guard(folder / "other")]


def _as_managed(python: Path, folder: Path) -> Program:
    """Its launcher, moved out of /etc."""
    own = folder / "managed/etc/hookonce"
    syncing = [sys.executable, "-m", "hookonce", "sync", "--managed", "managed", "--agent", "claude-code"]
    subprocess.run(syncing, cwd=folder, capture_output=True, check=True)
    (own / "python").symlink_to(python)
    (own / "run").write_text((own / "run").read_text().replace("/etc/hookonce", str(own)))
    command = ["/bin/sh", str(own / "run"), "claude-code", "tool:before"]
    return Program("An organisation's launcher, with `init`'s file", command, SMALL, SMALL, {"HOME": str(folder)})


def _other_guard(folder: Path) -> list[Program]:
    """As it comes from its package, with no network."""
    npm, node, unshare = map(shutil.which, ("npm", "node", "unshare"))
    if not (npm and node and unshare):
        print(f"{OTHER_GUARD} is left out: it needs npm, node and unshare.")
        return []
    folder.mkdir()
    (folder / "package.json").write_text("{}")
    subprocess.run([npm, "install", "--ignore-scripts", OTHER_GUARD], cwd=folder, capture_output=True, check=True)
    command = [unshare, "-rn", node, str(folder / "node_modules/.bin/cc-safety-net"), "hook", "--coding-cli"]
    return [Program(OTHER_GUARD.replace("@", " "), command, SMALL, WITH_A_PASS, {"HOME": str(folder)})]
