"""The manual's examples run, and print what it shows. CONTRIBUTING.md says how each kind of block is treated."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from codegen import ROOT
from conformance.corpus import payload
from manual.outputs import is_shown_by
from manual.picture import PICTURE, demo_output

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GATE = payload("claude-code/PreToolUse-Bash")
# No more than these are on PATH, so that no agent of this machine is found.
PROGRAMS = ["sh", "git", "cat", "find", "grep", "mkdir", "sort", "tail", "touch"]
SHOWN_PROJECT = "/home/dev/project"
ADDITION = "# Add to hookonce.toml\n"
INIT = "hookonce init --agent claude-code --agent codex"
PUSH = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push --force"}}
REFUSAL = f"echo {shlex.quote(json.dumps(PUSH))} | sh .hookonce/run claude-code tool:before 60"
# The pages whose shell blocks are run, and what each takes for granted. The others need an agent, or work on hookonce.
STARTS = {
    **dict.fromkeys(["start", "teams", "recipes", "moving", "testing", "memory"], ""),
    **dict.fromkeys(["rules", "hooks", "ready-hooks", "any-program", "install", "organisations", "debugging"], INIT),
    **dict.fromkeys(["guard", "packs", "secrets", "lock", "bridges"], INIT),
    "decisions": f"{INIT}; {REFUSAL}",
}


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


def project_of(page, folder):
    """Gives how to start a command there."""
    project, home = folder / "project", folder / "home"
    home.mkdir()
    subprocess.run(["git", "init", "--quiet", project], check=True, capture_output=True)
    for _, sample in blocks(page, "python", "bash"):
        if named := re.match(r"(#!.*\n)?# ([\w-]+\.\w+)\n", sample):
            (project / named[2]).write_text(sample, "utf-8")
            (project / named[2]).chmod(0o755 if named[1] else 0o644)
    (folder / "bin").mkdir()
    for name in PROGRAMS:
        (folder / "bin" / name).symlink_to(shutil.which(name, path=os.defpath) or shutil.which(name))
    path = os.pathsep.join([str(Path(sys.executable).parent), str(folder / "bin")])
    return {"cwd": project, "env": {"HOME": str(home), "PATH": path, "PYTHONUTF8": "1", "COLUMNS": "100"}}


def walk_through(page, folder):
    """Gives each command of the console blocks, with the output that is shown and the real one."""
    place, script, shown = project_of(page, folder), [STARTS[page.stem]], []
    for language, text in blocks(page, "sh", "console", "toml"):
        if language == "sh":
            script.append(text)
        elif text.startswith(ADDITION):
            script.append(f"printf '\\n%s' {shlex.quote(text)} >> hookonce.toml")
        for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text) if language == "console" else []:
            script.append(f"{{ {command}\n}} > ../{len(shown)} 2>&1 || {{ cat ../{len(shown)}; exit 1; }}")
            shown.append((command, output))
    done = subprocess.run(["sh", "-ec", "\n".join(script)], **place, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return [
        (command, output, (folder / str(number)).read_text("utf-8").replace(str(place["cwd"]), SHOWN_PROJECT))
        for number, (command, output) in enumerate(shown)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_python_samples(page, tmp_path):
    place = project_of(page, tmp_path)
    for _, sample in blocks(page, "python"):
        (place["cwd"] / "sample.py").write_text(sample, "utf-8")
        is_test = re.search(r"^def test_", sample, re.MULTILINE)
        command = [sys.executable, *(["-m", "pytest"] if is_test else []), "sample.py"]
        done = subprocess.run(command, input=GATE.stdin, **place, capture_output=True)
        assert done.returncode == 0, (sample, done.stdout, done.stderr)
        assert b"hookonce: " not in done.stderr, sample


@pytest.mark.parametrize("name", STARTS)
def test_commands_print_what_is_shown(name, tmp_path):
    results = walk_through(ROOT / "docs" / f"{name}.md", tmp_path)
    assert results
    for command, shown, real in results:
        # The project's path has another length here, so a message may wrap elsewhere.
        is_same = is_shown_by(shown, real) or is_shown_by(" ".join(shown.split()), " ".join(real.split()))
        assert is_same, f"$ {command}\n{real}"


def test_only_the_live_proof_is_shown_without_being_run():
    assert [page.stem for page in PAGES if blocks(page, "console") and page.stem not in STARTS] == ["proof"]


def test_the_picture_is_fresh():
    described = re.search(r"<desc>(.*)</desc>", PICTURE.read_text("utf-8"), re.DOTALL)[1]
    assert is_shown_by(html.unescape(described), demo_output().plain), "Run: python -m manual.picture"
