"""Which formatter a project has chosen for a file. That one is installed says nothing: it may be another project's."""

from __future__ import annotations

import os
import re

from hookonce.hooks._project_files import settings_text
from hookonce.hooks._system import folders_of

PRE_COMMIT = ".pre-commit-config.yaml"
TASKS = "Makefile justfile Justfile tox.ini pyproject.toml"
REQUIREMENTS = "pyproject.toml Pipfile requirements.txt requirements-dev.txt requirements_dev.txt dev-requirements.txt"
BIOME = "biome.json biome.jsonc .biome.json .biome.jsonc"
PRETTIER = " ".join(
    [
        *(f".prettierrc{ending}" for ending in ("", ".json", ".json5", ".yaml", ".yml", ".toml")),
        *(f"{name}.{ending}" for name in (".prettierrc", "prettier.config") for ending in ("js", "cjs", "mjs")),
        *(f"{name}.{ending}" for name in (".prettierrc", "prettier.config") for ending in ("ts", "cts", "mts")),
    ]
)
ANOTHER = "another formatter"
EXISTS = ""

# A formatter, the files of a folder that may choose it, and what they must say outside comments. The surest come first.
PYTHON_SIGNS = [
    ("ruff", PRE_COMMIT, r"\bid: *['\"]?ruff-format\b"),
    ("black", PRE_COMMIT, r"\bid: *['\"]?black\b"),
    ("ruff", "pyproject.toml", r"^\[tool\.ruff\.format\]"),
    ("ruff", "ruff.toml .ruff.toml", r"^\[format\]"),
    ("ruff", TASKS, r"\bruff format\b"),
    ("black", "pyproject.toml", r"^\[tool\.black\]"),
    ("black", REQUIREMENTS, r"(^[\"']?|[\[,] *[\"'])black(\[[\w,]+\])? *([<>=~;\"']|$)"),
    ("black", TASKS, r"(^|\brun |-m )black [-.$\w]"),
    (ANOTHER, f"{PRE_COMMIT} {REQUIREMENTS} setup.cfg", r"\b(yapf|autopep8|pyink)\b"),
    (ANOTHER, ".style.yapf", EXISTS),
    # Beside another formatter ruff only lints, and so it does if it has only tables for linting.
    ("ruff", "pyproject.toml", r"^\[tool\.ruff\]"),
    ("ruff", "ruff.toml .ruff.toml", r"\A(?!\s*\[lint\b)"),
]
PRETTIER_SIGNS = [
    ("prettier", f"{PRETTIER} .prettierignore", EXISTS),
    # Its settings, or a script that runs it. A dependency alone may be there for a code generator.
    (
        "prettier",
        "package.json",
        r"\"prettier\"\s*:\s*(\{|\"(@|\./))|[\" ]prettier [^\n]*(--write|--check|--list-different|-[wcl]\b)",
    ),
    ("prettier", PRE_COMMIT, r"\bid: *['\"]?prettier\b"),
    (ANOTHER, "deno.json deno.jsonc dprint.json .dprint.json .oxfmtrc.json", EXISTS),
]
BIOME_SIGNS = [
    ("biome", BIOME, r"(?s)\A(?!.*\"formatter\"\s*:\s*\{[^{}]*\"enabled\"\s*:\s*false)"),
    *PRETTIER_SIGNS,
    ("biome", BIOME, EXISTS),  # it leaves alone the languages for which it is off
]
SIGNS = {
    **dict.fromkeys([".py", ".pyi"], PYTHON_SIGNS),
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"], BIOME_SIGNS),
    **dict.fromkeys([".json", ".jsonc", ".css", ".graphql"], BIOME_SIGNS),
    **dict.fromkeys([".scss", ".less", ".html", ".vue", ".svelte", ".astro"], PRETTIER_SIGNS),
    **dict.fromkeys([".md", ".mdx", ".yaml", ".yml"], PRETTIER_SIGNS),
    ".rs": [("rustfmt", "Cargo.toml", r"^\[package\]")],
}
# Prettier reads `{{ x }}` in YAML as two maps, and writes `{ { x } }`.
YAML_TEMPLATE = r"(^|[-:,\[] |\[) *\{[{%]"
TEMPLATE_MARKS = {".yaml": YAML_TEMPLATE, ".yml": YAML_TEMPLATE, ".html": r"\{%|\{\{-"}


class Choices:
    def __init__(self, root: str) -> None:
        self._root = root
        self._known: dict[tuple[str, str], tuple[str, str] | None] = {}

    def of(self, path: str) -> tuple[str, str] | None:
        """The formatter, and the folder in which the project runs it. The nearest folder that has a choice decides."""
        ending = os.path.splitext(path)[1]
        folders = folders_of(os.path.dirname(path), self._root)
        if ending == ".go":
            # Go has one format, and `go fmt ./...` leaves out these folders.
            is_left_out = any(os.path.basename(each) in ("vendor", "testdata") for each in folders[:-1])
            return None if is_left_out else ("gofmt", folders[-1])
        if ending not in SIGNS or _is_template(path, ending, folders):
            return None
        for index, folder in enumerate(folders):
            if (folder, ending) not in self._known:
                self._known[folder, ending] = _choice_of(folders[index:], ending)
            choice = self._known[folder, ending]
            if choice:
                is_left_out = choice[0] == ANOTHER or (choice[0] == "rustfmt" and _is_no_module(path, folder))
                return None if is_left_out else choice
        return None


def _choice_of(folders: list[str], ending: str) -> tuple[str, str] | None:
    """That of the first folder. The others are those above it."""
    for formatter, names, words in SIGNS[ending]:
        if _says(folders[0], names, words):
            return formatter, _prettiers_folder(folders) if formatter == "prettier" else folders[0]
    return None


def _says(folder: str, names: str, words: str) -> bool:
    for name in names.split():
        text = settings_text(folder, name)
        if text is not None:
            lines = [line.strip() for line in text.splitlines()]
            if re.search(words, "\n".join(line for line in lines if not line.startswith(("#", "//"))), re.MULTILINE):
                return True
    return False


def _prettiers_folder(folders: list[str]) -> str:
    """It reads ignore files only where it runs, which may be above the nearest settings."""
    for folder in folders:
        if _says(folder, ".prettierignore", EXISTS) or _says(folder, "package.json", r"\bprettier\b"):
            return folder
    return folders[0]


def _is_template(path: str, ending: str, folders: list[str]) -> bool:
    for folder in folders:
        if os.path.basename(folder) == "templates" and _says(os.path.dirname(folder), "Chart.yaml", EXISTS):
            return True
    if ending not in TEMPLATE_MARKS:
        return False
    return re.search(TEMPLATE_MARKS[ending], settings_text(*os.path.split(path)) or "", re.MULTILINE) is not None


def _is_no_module(path: str, crate: str) -> bool:
    """`cargo fmt` does not reach the inputs of tests, such as tests/ui/*.rs, whose line numbers matter."""
    first, *rest = os.path.relpath(path, crate).split(os.sep)
    if first != "tests" or len(rest) == 1:
        return first == "target"
    return not _says(os.path.join(crate, first, rest[0]), "mod.rs main.rs", EXISTS)
