"""The manual's samples run, and its links lead somewhere.

A sample that has `# NAME` among its first two lines is saved under that name, in a project of the page's own.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from codegen import ROOT
from conformance.corpus import payload
from tests.systems import bare_windows, windows_lacks

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md"), *ROOT.glob("sdks/*/README.md")])
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# On these, each shell block is run too, in order. Other pages' blocks set things up, or need an agent.
WALKTHROUGHS = ["start", "recipes", "any-program", "moving", "debugging"]
GATE = payload("claude-code/PreToolUse-Bash")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def project_of(page, folder):
    """The environment in which the page's samples run."""
    for sample in blocks(page, "python") + blocks(page, "bash"):
        if named := re.match(r"(#!.*\n)?# ([\w-]+\.\w+)\n", sample):
            (folder / named[2]).write_text(sample, "utf-8")
            (folder / named[2]).chmod(0o755 if named[1] else 0o644)
    (folder / "home").mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    return {"HOME": str(folder / "home"), "USERPROFILE": str(folder / "home"), "PATH": path, **bare_windows()}


@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page, "python")], ids=lambda page: page.stem)
def test_python_samples(page, tmp_path):
    env = project_of(page, tmp_path)
    for sample in blocks(page, "python"):
        (tmp_path / "sample.py").write_text(sample, "utf-8")
        is_test = re.search(r"^def test_", sample, re.MULTILINE)
        command = [sys.executable, *(["-m", "pytest"] if is_test else []), "sample.py"]
        done = subprocess.run(command, input=GATE.stdin, cwd=tmp_path, env=env, capture_output=True)
        assert done.returncode == 0, (sample, done.stdout, done.stderr)
        assert b"hookonce: " not in done.stderr, sample


@windows_lacks("POSIX shell for the `shell` hooks and the scripts of the walkthroughs")
@pytest.mark.parametrize("name", WALKTHROUGHS)
def test_walkthrough(name, tmp_path):
    page = ROOT / "docs" / f"{name}.md"
    script = "".join(blocks(page, "sh"))
    assert "--expect" in script
    done = subprocess.run(
        ["sh", "-exc", script], cwd=tmp_path, env=project_of(page, tmp_path), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name}" not in readme] == []
