"""An MkDocs hook that lays the site out like the repository, so that one link works in both."""

from __future__ import annotations

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Takes the pages of docs/, and every file that they lead to."""
    themes_own = [file for file in files if file.src_dir != config.docs_dir]
    found = sorted((ROOT / "docs").rglob("*.md"))
    found.append(ROOT / "README.md")
    for page in found:
        for link in LINK.findall(page.read_text("utf-8")) if page.suffix == ".md" else []:
            target = Path(os.path.normpath(page.parent / link))
            if target.is_file() and target not in found:
                found.append(target)
    names = [path.relative_to(ROOT).as_posix() for path in found]
    return Files([*themes_own, *(File(name, str(ROOT), config.site_dir, config.use_directory_urls) for name in names)])
