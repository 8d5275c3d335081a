"""Which formatter `format` runs, with stand-ins. sdks/tests/test_formatters.py has the real ones."""

import json

import pytest

from conformance.corpus import payload
from hookonce import parse
from hookonce.hooks import _formatter_choice, _formatters, format
from tests.projects import repository, write_files
from tests.systems import needs_git, stand_in

HOOK = "repos:\n  - repo: local\n    hooks:\n      - id: {}\n"
SCRIPT = '{"scripts": {"format": "prettier --write ."}}'
LINTING_BIOME = '{\n  // Prettier formats.\n  "formatter": { "enabled": false }\n}'
CHOICES = [
    ("a.py", {"pyproject.toml": "[project]\n"}, None),
    ("a.py", {"pyproject.toml": "[tool.ruff]\n"}, "ruff ."),
    ("a.py", {"ruff.toml": "line-length = 100\n"}, "ruff ."),
    ("a.py", {"pyproject.toml": "[tool.ruff.lint]\n"}, None),
    ("a.py", {"ruff.toml": "# Rules\n[lint]\n"}, None),
    ("a.py", {"pyproject.toml": "[tool.ruff.lint]\n", "Makefile": "style:\n\truff format\n"}, "ruff ."),
    ("a.py", {"pyproject.toml": "[tool.ruff]\n[tool.black]\n"}, "black ."),
    ("a.py", {"pyproject.toml": "[tool.ruff]\n# [tool.black]\n"}, "ruff ."),
    ("a.py", {"pyproject.toml": '[tool.isort]\nprofile = "black"\n'}, None),
    ("a.py", {"pyproject.toml": '[dependency-groups]\ndev = ["black", "ruff"]\n[tool.ruff]\n'}, "black ."),
    ("a.py", {"pyproject.toml": '[tool.poetry.group.dev.dependencies]\nblack = "^24"\n'}, "black ."),
    ("a.py", {"pyproject.toml": '[project]\ndescription = "A black box"\nkeywords = ["black-box"]\n'}, None),
    ("a.py", {"requirements-dev.txt": "pytest\nblack==25.1.0\n"}, "black ."),
    ("a.py", {"pyproject.toml": "[tool.black]\n", ".pre-commit-config.yaml": HOOK.format("ruff-format")}, "ruff ."),
    ("a.py", {"ruff.toml": "", ".pre-commit-config.yaml": HOOK.format("black")}, "black ."),
    ("a.py", {"pyproject.toml": "[tool.ruff]\n[tool.yapf]\n"}, None),
    ("api/a.py", {"pyproject.toml": "[tool.black]\n", "api/ruff.toml": ""}, "ruff api"),
    ("api/a.py", {"pyproject.toml": "[tool.black]\n", "api/pyproject.toml": "[project]\n"}, "black ."),
    ("a.js", {"package.json": '{"devDependencies": {"prettier": "^3.0.0"}}'}, None),
    ("a.js", {"package.json": '{"prettier": {}}'}, "prettier ."),
    ("a.js", {"package.json": '{"prettier": "@shop/style"}'}, "prettier ."),
    ("a.js", {"package.json": SCRIPT}, "prettier ."),
    ("a.js", {"package.json": '{"scripts": {"format": "prettier src --write"}}'}, "prettier ."),
    ("a.js", {"biome.json": "{}"}, "biome ."),
    ("a.md", {"biome.json": "{}"}, None),
    ("a.js", {"biome.jsonc": LINTING_BIOME, ".prettierrc": ""}, "prettier ."),
    ("web/a.js", {"biome.json": "{}", "web/prettier.config.mjs": ""}, "prettier web"),
    ("web/a.js", {".prettierignore": "", "web/.prettierrc": ""}, "prettier ."),
    ("web/a.js", {".prettierignore": "", "web/package.json": SCRIPT}, "prettier web"),
    ("web/a.js", {".prettierrc": "", "web/deno.json": "{}"}, None),
    ("a.js", {"web/.prettierrc": ""}, None),
    ("chart/values.yaml", {".prettierrc": "", "chart/Chart.yaml": ""}, "prettier ."),
    ("chart/templates/db/a.yaml", {".prettierrc": "", "chart/Chart.yaml": ""}, None),
    ("a.yml", {".prettierrc": "", "a.yml": "name: {{ .Values.name }}\n"}, None),
    ("a.yml", {".prettierrc": "", "a.yml": "a: ${{ github.ref }}\nb: '{{ quoted }}'\n"}, "prettier ."),
    ("a.html", {".prettierrc": "", "a.html": "{% block body %}\n"}, None),
    ("a.go", {}, "gofmt ."),
    ("parser/testdata/a.go", {}, None),
    ("core/src/a.rs", {"Cargo.toml": "[workspace]\n", "core/Cargo.toml": "[package]\n"}, "rustfmt core"),
    ("tests/common/a.rs", {"Cargo.toml": "[package]\n", "tests/common/mod.rs": ""}, "rustfmt ."),
    ("tests/ui/a.rs", {"Cargo.toml": "[package]\n"}, None),
    ("a.rs", {}, None),
]


def patched(folder, names, *rules):
    """The answer after one patch has written all these files."""
    patch = "".join(f"*** Add File: {name}\n+text\n" for name in names)
    changes = {"cwd": str(folder), "tool_input": {"command": f"*** Begin Patch\n{patch}*** End Patch\n"}}
    event = parse(payload("codex/PostToolUse-apply_patch", changes).data)
    return format.handle(event, {"--with": list(rules), "--skip": []})


@pytest.mark.parametrize(("name", "files", "expected"), CHOICES)
def test_the_choice_is_the_nearest_packages_however_its_files_are_saved(tmp_path, name, files, expected):
    formatter, _, folder = (expected or "").partition(" ")
    for saved in (str, lambda text: "\ufeff\r\n" + text.replace("\n", " \r\n\r\n")):
        write_files(tmp_path, {name: "", **{each: saved(text) for each, text in files.items()}})
        choice = _formatter_choice.Choices(str(tmp_path)).of(str(tmp_path / name))
        assert choice == (expected and (formatter, str(tmp_path / folder)))


def test_an_installed_formatter_runs_only_once_it_is_chosen(ready, tmp_path):
    stand_in(tmp_path / "node_modules/.bin/prettier", "open(sys.argv[-1], 'w').write('formatted')")
    write_files(tmp_path, {"a.md": "text"})
    ready("format", agents="codex").written("a.md").expect("approve")
    assert (tmp_path / "a.md").read_text() == "text"
    write_files(tmp_path, {".prettierrc": ""})
    ready("format", agents="codex").written("a.md").expect("context")
    assert (tmp_path / "a.md").read_text() == "formatted"


def test_a_chosen_formatter_that_is_missing_is_named_and_not_replaced(ready, tmp_path):
    stand_in(tmp_path / "node_modules/.bin/prettier", "open(sys.argv[-1], 'w').write('formatted')")
    write_files(tmp_path, {"a.js": "text", "biome.json": "{}"})
    (result,) = ready("format", agents="codex", env={"PATH": ""}).written("a.js").expect("approve")
    assert ("biome, which is not installed" in result.notice, (tmp_path / "a.js").read_text()) == (True, "text")


@needs_git
def test_what_git_ignores_is_left_alone(tmp_path):
    repository(tmp_path, {".gitignore": "out/\n", ".prettierrc": ""})
    stand_in(tmp_path / "node_modules/.bin/prettier", "for path in sys.argv[3:]: open(path, 'w').write('formatted')")
    names = ["a.js", "out/a.js"]
    patched(write_files(tmp_path, dict.fromkeys(names, "text")), names)
    assert [(tmp_path / name).read_text() for name in names] == ["formatted", "text"]


def test_many_files_share_the_settings_and_the_processes(tmp_path, monkeypatch):
    code = "print(file=open('starts', 'a'), flush=True)\nfor path in sys.argv[3:]: open(path, 'w').write('formatted')"
    stand_in(tmp_path / "node_modules/.bin/prettier", code)
    names = [f"src/{number}.js" for number in range(200)]
    write_files(tmp_path, {**dict.fromkeys(names, "text"), ".prettierrc": ""})
    read, settings_text = [], _formatter_choice.settings_text
    monkeypatch.setattr(_formatter_choice, "settings_text", lambda *place: read.append(place) or settings_text(*place))
    answer = patched(tmp_path, names)
    assert {(tmp_path / name).read_text() for name in names} == {"formatted"}
    assert (len(read) < len(names), 1 < len((tmp_path / "starts").read_text()) < 10) == (True, True)
    assert "and 180 more" in answer["context"]


def test_the_files_for_which_no_time_was_left_are_named(tmp_path, monkeypatch):
    stand_in(tmp_path / "fmt", "open(sys.argv[-1], 'w').write('formatted')")
    write_files(tmp_path, {"a.c": "", "b.c": ""})
    monkeypatch.setenv("HOOKONCE_TIMEOUT", "100")
    now = format.deadline() - 90
    clock = type("Clock", (), {"monotonic": iter([now, now + 100]).__next__})
    monkeypatch.setattr(_formatters, "time", clock)
    answer = patched(tmp_path, ["a.c", "b.c"], "*.c=./fmt")
    assert answer["notice"] == f"Not formatted: {tmp_path.resolve() / 'b.c'}. The hook's time ran out."
    assert "a.c" in answer["context"]


def test_long_failures_are_cut_and_counted(tmp_path):
    stand_in(tmp_path / "fmt", "sys.exit('x' * 100000)")
    names = ["a.c", "b.c", "c.c"]
    message = patched(write_files(tmp_path, dict.fromkeys(names, "")), names, "*.c=./fmt")["message"]
    assert len(json.dumps(message)) < 7000
    assert ("Only the last 6,000 characters" in message, message.endswith("(And 2 more failures.)")) == (True, True)
