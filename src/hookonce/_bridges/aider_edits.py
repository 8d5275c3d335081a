"""Aider's edits are tuples, of another form for each edit format. These functions name their parts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .starter import Json, joined

Edit = tuple[Any, ...]


class Form(NamedTuple):
    tool: str
    arguments_of: Callable[[Edit], Json]
    edit_of: Callable[[Json], Edit] | None = None
    """The way back, for a changed edit."""


def _search_replace(edit: Edit) -> Json:
    path, original, updated = edit
    return {"path": path, "original": original, "updated": updated}


def _whole_file(edit: Edit) -> Json:
    path, _, lines = edit
    return {"path": path, "content": "".join(lines)}


def _unified_diff(edit: Edit) -> Json:
    from aider.coders.udiff_coder import hunk_to_before_after

    path, hunk = edit
    return {**_search_replace((path, *hunk_to_before_after(hunk))), "hunk": "".join(hunk)}


def _patch(edit: Edit) -> Json:
    """One file's part of the patch, as Aider understood it. Aider keeps no text of that part."""
    action = edit[1]
    lines = [f"+{line}" for line in (action.new_content or "").splitlines()]
    for chunk in action.chunks:
        lines += ["@@", *(f"-{line}" for line in chunk.del_lines), *(f"+{line}" for line in chunk.ins_lines)]
    head = [f"*** {action.type.value} File: {action.path}", action.move_path and f"*** Move to: {action.move_path}"]
    return {"patch": joined(["*** Begin Patch", *head, *lines, "*** End Patch\n"])}


# By the class whose apply_edits takes them.
FORMS = {
    "EditBlockCoder": Form(
        "search_replace", _search_replace, lambda sent: (sent["path"], sent["original"], sent["updated"])
    ),
    "WholeFileCoder": Form("whole_file", _whole_file, lambda sent: (sent["path"], "block", [sent["content"]])),
    "UnifiedDiffCoder": Form("unified_diff", _unified_diff),
    "PatchCoder": Form("patch_section", _patch),
}


def form_of(coder: Any) -> Form:
    return FORMS[coder.apply_edits.__qualname__.split(".")[0]]


def paths_of(edit: Edit) -> list[str]:
    moved_to = getattr(edit[1], "move_path", None)
    return [edit[0], moved_to] if moved_to else [edit[0]]
