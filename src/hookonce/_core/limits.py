"""Calls that are small as text, and would take a guard gigabytes or minutes to read. No model writes one by chance."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

MOST_FILES = 10_000
MOST_PATCH_LINES = 1_000_000
MOST_PATH_CHARACTERS = 1_000_000
MOST_WRITTEN_CHARACTERS = 67_108_864


def patch_excess(patches: list[str]) -> str | None:
    lines = 0
    for patch in patches:
        lines += patch.count("\n") + 1
    return f"its patch has over {MOST_PATCH_LINES} lines" if lines > MOST_PATCH_LINES else None


def files_excess(files: list[Object], folders: list[str]) -> str | None:
    """Each path grows by the folders that it is resolved against, and several files may share one text."""
    if len(files) > MOST_FILES:
        return f"it names over {MOST_FILES} files"
    base = len("".join(folders))
    paths = 0
    written = 0
    for file in files or [{"path": ""}]:
        paths += base + len(file["path"])
        written += len(file.get("newText", ""))
        if paths > MOST_PATH_CHARACTERS:
            return f"its paths have over {MOST_PATH_CHARACTERS} characters"
        if written > MOST_WRITTEN_CHARACTERS:
            return f"it writes over {MOST_WRITTEN_CHARACTERS} characters"
    return None
