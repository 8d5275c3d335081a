"""The build refuses wrong data, and the data claims nothing that no capture shows."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from codegen import ROOT, BuildError, data, docs
from codegen.__main__ import stale_files
from codegen.claims import proven_records
from conformance.corpus import cases, payload_of
from hookonce import parse
from hookonce._core.values import first_value, values_at

RUN_DIALECTS = [dialect for _, dialect in data.load(ROOT).dialects() if dialect.evidence == "run"]
READABLE = [payload_of(case) for case in cases("events") if "event" in case and "set" not in case]
CAPTURES = [(parse(call.data).dialect, call) for call in READABLE if call.evidence == "run"]


@pytest.fixture
def project(tmp_path):
    for name in ("agents", "src", "docs", "codegen", "live/generated"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("tools.toml", "schema.json"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode())


def add_guide_agent(project):
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    listing, agent = [part.split("```")[0] for part in guide.split("```toml")[1:]]
    edit(project / "tools.toml", "[amp]", f"{listing}\n[amp]")
    (project / "agents/acme.toml").write_text(agent)


def test_the_generated_files_are_fresh():
    assert list(stale_files(ROOT)) == []


def test_a_change_to_the_data_makes_them_stale(project):
    not_copied = set(stale_files(project))
    edit(project / "agents/codex.toml", "view_image", "see_image")
    assert set(stale_files(project)) - not_copied == {
        "src/hookonce/_generated/tables.py",
        "docs/generated/tool-names.md",
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "error"),
    [
        ("agents/codex.toml", "windows_shell", "windows_shel", "dialect.0.windows_shel"),
        ("agents/codex.toml", 'evidence = "run"', 'evidence = "guess"', "transcript.evidence"),
        ("agents/codex.toml", "turnId =", "turnID =", "dialect.0.fields.turnID"),
        ("agents/codex.toml", "[config]", "[config", "at line [0-9]+"),
        ("agents/codex.toml", 'block = "deny"', 'block = "denny"', "events.PreToolUse.answers.block.*'denny'"),
        ("agents/codex.toml", 'block = "deny"', 'block = "allow"', r"events.PreToolUse.answers.block.*\$message"),
        ("agents/codex.toml", 'keep_working = "block"', 'modify = "modify"', "events.Stop.answers.modify"),
        ("agents/codex.toml", 'event = "tool:before"', 'event = "tool:befor"', "events.PreToolUse.event"),
        ("agents/codex.toml", '["tool:after"]', '["tool:aftr"]', "reading.when.event"),
        ("agents/codex.toml", '"edit_file"', '"edit"', "tools.apply_patch.tool"),
        ("agents/codex.toml", '"$input"', '"$inptu"', r"templates.modify.*\$inptu"),
        ("agents/codex.toml", 'extends = "claude-code"', 'extends = "claude"', "extends"),
        ("agents/codex.toml", 'id = "codex"', 'id = "claude-code"', "id"),
        ("agents/cursor.toml", 'tool = "Shell"', 'tool = "Shel"', "events.beforeShellExecution.call.tool"),
        ("tools.toml", '"supported"', '"yes"', "claude-code.status"),
        ("tools.toml", '"supported"', '"planned"', "claude-code"),
    ],
)
def test_wrong_data_is_refused_with_file_and_key(project, file, old, new, error):
    edit(project / file, old, new)
    with pytest.raises(BuildError, match=f"(?m)^{file}: .*{error}"):
        data.load(project)


@pytest.mark.slow
def test_the_agent_in_the_contributing_guide_works_with_no_code(project, own_home):
    add_guide_agent(project)
    subprocess.run([sys.executable, "-m", "codegen"], cwd=project, check=True, capture_output=True)
    script = """if True:
        from hookonce import block, parse, render
        event = parse({"acme_version": 1, "hook": "before_call", "call": {"name": "sh", "args": {"line": "ls"}}})
        print(event.caller, event.event, event.commands, render(event, block("no")).stdout)
    """
    shown = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=project / "src", text=True)
    assert shown.strip() == """acme tool:before ['ls'] {"verdict":"stop","why":"no"}"""
    env = {**os.environ, "PYTHONPATH": str(project / "src"), "PATH": ""}
    install = ["install", "--agent", "acme", "--", sys.executable, str(ROOT / "examples" / "block.py")]
    subprocess.run([sys.executable, "-m", "hookonce", *install], cwd=project, env=env, check=True)
    [group] = json.loads((project / ".acme/hooks.json").read_bytes())["hooks"]["before_call"]
    assert "acme tool:before" in group["hooks"][0]["command"]
    assert "block.py" in (project / "hookonce.toml").read_text()


@pytest.mark.parametrize("dialect", RUN_DIALECTS, ids=lambda dialect: dialect.id)
def test_each_mapped_field_is_in_some_capture(dialect):
    own = [call for dialect_id, call in CAPTURES if dialect_id == dialect.id]
    seen = {
        field
        for call in own
        for field, paths in dialect.fields.items()
        for path in paths
        if call.env.get(path[1:]) or any(value not in ("", {}, []) for value in values_at(call.data, path))
    }
    assert dialect.fields.keys() - seen == set()
    results = [first_value(call.data, dialect.fields.get("output", [])) for call in own]
    assert not dialect.output.text or any(values_at(each, path) for each in results for path in dialect.output.text)


def test_every_claim_about_an_agent_that_runs_is_proven_or_shown_as_untested(project):
    def claude_row():
        page = docs.agents(data.load(project), proven_records(project))
        return next(line for line in page.splitlines() if "`PreToolUse`" in line)

    assert claude_row().startswith("| `tool:before` | `PreToolUse` | run | run | run |")
    edit(project / "agents/claude-code.toml", 'permissionDecision = "deny"', 'permissionDecision = "no"')
    assert claude_row().startswith("| `tool:before` | `PreToolUse` | untested | run | run |")


def test_variants_of_an_event_share_a_row_that_marks_what_only_some_take():
    page = docs.agents(data.load(ROOT), proven_records(ROOT))
    rows = [line for line in page.splitlines() if line.startswith("| `turn:stop` | `session.idle` |")]
    assert (
        rows == ["| `turn:stop` | `session.idle` | run† |  |  |  | no |  | run† | run† |"] * 2
    )  # OpenCode and its fork
