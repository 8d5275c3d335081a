"""The files that a tool call names, and what it does to each."""

from __future__ import annotations

from hookonce._core.call import argument_texts
from hookonce._core.limits import MOST_FILES
from hookonce._core.patch import patch_files
from hookonce._core.paths import resolve_path
from hookonce._core.values import is_blank, present

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

ACCESS = {
    "read_file": "read",
    "list_dir": "read",
    "grep": "read",
    "glob": "read",
    "diagnostics": "read",
    "delete_file": "delete",
    "move_file": "delete",
}


def resolved_files(files: list[Object], dialect: Object, base: str | None, home: str | None) -> list[Object]:
    return [
        {**file, "path": resolve_path(path, base, home)}
        for file in files
        if not is_blank(file["path"])
        for path in path_spellings(file["path"], dialect)
    ]


def path_spellings(path: str, dialect: Object) -> list[str]:
    """As sent, and as some versions of the agent read it. A guard must judge them all."""
    prefix = dialect["path_prefix"]
    plain = path
    for space in dialect["path_spaces"]:
        plain = plain.replace(space, " ")
    bare = plain[len(prefix) :] if plain.startswith(prefix) else plain
    return [path] + ([plain] if plain != path else []) + ([bare] if bare != plain else [])


def named_files(call: Object, patches: list[str]) -> list[Object]:
    """With their paths as sent. Past the limit, the list is not complete."""
    # A tool that we do not know may write.
    access = ACCESS.get(call["spec"].get("tool", ""), "write")
    paths = argument_texts(call, "file_path") + argument_texts(call, "path")
    texts = argument_texts(call, "content") + argument_texts(call, "new_string")
    whole_text = "\n".join(texts) if len(texts) > 0 else None
    is_paired = len(texts) == len(paths)
    named = [
        present({"path": paths[index], "access": access, "newText": texts[index] if is_paired else whole_text})
        for index in range(len(paths[: MOST_FILES + 1]))
    ]
    moved = [{"path": path, "access": "write"} for path in argument_texts(call, "destination")]
    return named + moved + [file for patch in patches for file in patch_files(patch)]
