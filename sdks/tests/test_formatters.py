"""The ready hook `format` with the real formatters. All are on PATH, and each judges the result by its own check."""

import os
import subprocess

import pytest

from hookonce.hooks import format
from hookonce.testing import Hook
from sdks.tests.formatters import formatter_folders
from sdks.tests.systems import needs_other_toolchains
from tests.projects import repository, worktree, write_files

pytestmark = needs_other_toolchains

# Ruff joins these strings, and black does not.
PYTHON = "x  =  'a' 'b'\n"
SCRIPT = 'function f( ) { return "a" }\n'
# Only the edition 2024 sorts these by their numbers, and only 2015 takes `async` for a name.
RUST = "use a::{u16, u8};\npub fn  f( ) { }\n"
CRATE = '[package]\nname = "a"\nversion = "0.1.0"\n'


@pytest.fixture(autouse=True)
def _all_installed(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, formatter_folders()), os.environ["PATH"]]))


def written(project, name):
    hook = Hook(lambda event: format.handle(event, format.OPTIONS), agents="claude-code", cwd=project, timeout=120)
    return hook.written(name)[0]


def passes(check, folder):
    done = subprocess.run(check, shell=True, cwd=folder, capture_output=True)
    return done.returncode == 0


def changed(project, files):
    return [name for name, text in files.items() if (project / name).read_bytes() != text.encode()]


# The files that the agent writes, the project's others, the project's check, its folder, and what is to change.
CASES = {
    "ruff": (
        {"a.py": PYTHON, "made/a.py": PYTHON},
        {"pyproject.toml": '[tool.ruff]\nextend-exclude = ["made"]\nformat.quote-style = "single"\n'},
        ("ruff format --check", "."),
        ["a.py"],
    ),
    "black, and ruff for linting": (
        {"a.py": PYTHON, "shop/migrations/a.py": PYTHON},
        {"pyproject.toml": '[tool.ruff]\n[tool.black]\nextend-exclude = "migrations"\nline-length = 60\n'},
        ("black --check .", "."),
        ["a.py"],
    ),
    "a quiet black in a package": (
        {"api/a (1).py": PYTHON, "tool.py": PYTHON},
        {"api/pyproject.toml": "[tool.black]\nquiet = true\n"},
        ("black --check .", "api"),
        ["api/a (1).py"],
    ),
    "prettier": (
        {"a.js": SCRIPT, "made/a.js": SCRIPT, "a.svelte": "<a  >"},
        {".prettierrc": "semi: false\n", ".prettierignore": "made\n"},
        ("prettier --check .", "."),
        ["a.js"],
    ),
    "prettier in a package": (
        {"web/a.js": SCRIPT, "web/made/a.js": SCRIPT, "tool.js": SCRIPT},
        {"web/.prettierrc": "singleQuote: true\n", "web/.prettierignore": "/made\n"},
        ("prettier --check .", "web"),
        ["web/a.js"],
    ),
    "biome in a package": (
        {"web/a.js": SCRIPT, "web/made/a.js": SCRIPT},
        {".prettierrc": "", "web/biome.json": '{ "files": { "includes": ["**/*.js", "!made"] } }\n'},
        ("biome format .", "web"),
        ["web/a.js"],
    ),
    "a package that extends the root's biome": (
        {"web/a.js": SCRIPT},
        {
            "biome.json": '{ "formatter": { "indentStyle": "space", "indentWidth": 8 } }\n',
            "web/biome.json": '{ "extends": "//", "javascript": { "formatter": { "quoteStyle": "single" } } }\n',
        },
        ("biome format web/a.js", "."),
        ["web/a.js"],
    ),
    "a Helm chart": (
        {"chart/values.yaml": "a:   1\n", "chart/templates/a.yaml": "name: {{ .Values.a }}\n"},
        {".prettierrc": "", "chart/Chart.yaml": "name: a\n"},
        ("prettier --check chart/values.yaml", "."),
        ["chart/values.yaml"],
    ),
    "gofmt": (
        {"a.go": "package  a\n", "testdata/a.go": "package  a\n"},
        {"go.mod": "module a\n"},
        ('test -z "$(gofmt -l a.go)"', "."),
        ["a.go"],
    ),
    "Rust 2024": (
        {"src/lib.rs": RUST},
        {"Cargo.toml": CRATE + 'edition = "2024"\n', "rustfmt.toml": "hard_tabs = true\n"},
        ("cargo fmt --check", "."),
        ["src/lib.rs"],
    ),
    "Rust 2015": (
        {"src/lib.rs": "\ufeffpub fn  async( ) { }\r\n"},
        {"Cargo.toml": CRATE},
        ("cargo fmt --check", "."),
        ["src/lib.rs"],
    ),
    "a workspace's edition and style": (
        {"a/src/lib.rs": RUST + "fn g() { f(); }\n"},
        {
            "Cargo.toml": '[workspace]\nmembers = ["a"]\npackage.edition = "2024"\n',
            "a/Cargo.toml": CRATE + "edition.workspace = true\n",
            "rustfmt.toml": "hard_tabs = true\n",
        },
        ("cargo fmt --check", "."),
        ["a/src/lib.rs"],
    ),
}


@pytest.mark.parametrize(("files", "settings", "check", "expected"), CASES.values(), ids=CASES)
def test_the_projects_own_check_passes_and_nothing_else_changes(tmp_path, files, settings, check, expected):
    command, folder = check
    write_files(repository(tmp_path, settings), files)
    assert not passes(command, tmp_path / folder)
    results = [written(tmp_path, name) for name in files]
    assert changed(tmp_path, {**files, **settings}) == expected
    assert [(each.action, each.notice) for each in results] == [
        ("context" if name in expected else "approve", None) for name in files
    ]
    assert passes(command, tmp_path / folder)


def test_a_project_that_chose_none_is_left_alone(tmp_path):
    files = {"a.py": PYTHON, "a.js": SCRIPT, "a.md": "* a\n", "package.json": "{ }", "pyproject.toml": "[project]\n"}
    write_files(tmp_path, files)
    assert {written(tmp_path, name).action for name in files} == {"approve"}
    assert changed(tmp_path, files) == []


@pytest.mark.parametrize("modules", ["mod old;\n", "mod not_written_yet;\nmod old;\n"])
def test_rustfmt_changes_only_the_written_file(tmp_path, modules):
    files = {"Cargo.toml": CRATE + 'edition = "2024"\n', "src/lib.rs": modules + RUST, "src/old.rs": RUST}
    assert written(write_files(tmp_path, files), "src/lib.rs").action == "context"
    assert (changed(tmp_path, files), sorted(os.listdir(tmp_path))) == (["src/lib.rs"], ["Cargo.toml", "src"])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.py", {"ruff.toml": ""}),
        ("a.py", {"pyproject.toml": "[tool.black]\n"}),
        ("a.js", {".prettierrc": ""}),
        ("a.js", {"biome.json": "{}"}),
        ("a.go", {}),
        ("src/lib.rs", {"Cargo.toml": CRATE}),
    ],
)
def test_a_file_that_does_not_parse_is_kept_and_the_model_is_told(tmp_path, name, settings):
    result = written(write_files(tmp_path, {name: "f(((\n", **settings}), name)
    assert (result.action, "could not format" in result.message) == ("block", True)
    assert (tmp_path / name).read_text() == "f(((\n"


@pytest.mark.parametrize("case", ["ruff", "black, and ruff for linting", "prettier", "Rust 2024"])
def test_in_a_worktree_that_the_main_checkout_ignores(tmp_path, case):
    files, settings, (command, _), expected = CASES[case]
    main = repository(tmp_path, {**files, **settings, ".gitignore": ".claude/\n"})
    tree = worktree(main, main / ".claude/worktrees/x")
    written(main, tree / expected[0])
    assert (changed(tree, files), passes(command, tree), changed(main, files)) == (expected, True, [])
