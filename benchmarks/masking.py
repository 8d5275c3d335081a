"""How well `secrets` masks: made-up tokens that it misses, and files of ordinary source trees that it changes.

Usage: python -m benchmarks.masking [FOLDER]...   (by default, Python's own library)
"""

from __future__ import annotations

import difflib
import sys
import sysconfig
from pathlib import Path

from hookonce.hooks._masking import masked
from tests.made_up_tokens import FORMS, tokens_of

SOURCES = {".py", ".js", ".mjs", ".cjs", ".ts", ".json", ".md", ".yml", ".yaml", ".toml", ".txt", ".sh"}
EACH_FORM = 1000


def measure_tokens() -> None:
    missed = {form: sum(token in masked(f"see {token} here") for token in tokens_of(form, EACH_FORM)) for form in FORMS}
    print(f"{sum(missed.values())} of {len(FORMS) * EACH_FORM} tokens in {len(FORMS)} forms are missed")
    for form, count in missed.items():
        if count:
            print(f"  {form}: {count}")


def measure_tree(folder: Path) -> None:
    files = [path for path in folder.rglob("*") if path.suffix in SOURCES and path.is_file()]
    files = [path for path in files if "site-packages" not in path.relative_to(folder).parts]
    lines = changed = 0
    for path in files:
        text = path.read_text("utf-8", "replace")
        lines += text.count("\n")
        if (shown := masked(text)) != text:
            changed += 1
            for line in difflib.unified_diff(text.splitlines(), shown.splitlines(), n=0):
                if line.startswith("+") and "[masked]" in line:
                    at = line.index("[masked]")
                    print(f"  {path.relative_to(folder)}: {line[max(at - 60, 1) : at + 30].strip()}")
    print(f"{changed} of {len(files)} files ({lines} lines) in {folder} are changed")


if __name__ == "__main__":
    measure_tokens()
    for name in sys.argv[1:] or [sysconfig.get_path("stdlib")]:
        measure_tree(Path(name))
