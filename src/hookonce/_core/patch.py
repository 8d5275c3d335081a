"""The files that a `*** Begin Patch` text touches.

Agents differ in how much slack they allow in a header. This takes the widest, so that no file is missed.
"""

from __future__ import annotations

from hookonce._core.limits import MOST_FILES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

# All that Rust's, Python's or JavaScript's trim removes: the agents are written in those.
PADDING = (
    " \t\r\x0b\x0c\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
    "\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
)
HEADERS = ["AddFile", "UpdateFile", "DeleteFile", "MoveFile", "Moveto"]
LONGEST_HEADER = 10


def is_patch(text: str) -> bool:
    return text.lstrip(PADDING + "\n").startswith("*** Begin Patch")


def patch_files(patch: str) -> list[Object]:
    """`{path, access, newText}` for each file, in order. A move deletes one path and writes another."""
    files: list[Object] = []
    header: Object = {}
    destination = ""
    added: list[str] = []
    for line in patch.split("\n"):
        found = patch_header(line)
        if found is None:
            if line.startswith("+"):
                added.append(line[1:].rstrip("\r") + "\n")
        elif found["kind"] == "Moveto" and destination == "" and header.get("kind") == "UpdateFile":
            destination = found["path"]
        else:
            files.extend(section_files(header, destination, "".join(added)))
            header = found
            destination = ""
            added = []
            if len(files) > MOST_FILES:  # the call is refused
                break
    return files + section_files(header, destination, "".join(added))


def patch_header(line: str) -> Object | None:
    text = line.strip(PADDING)
    colon = text.find(":") if text.startswith("***") else -1
    if colon < 0:
        return None
    kind = ""
    rest = text[3:colon].lstrip(PADDING)
    for _ in range(LONGEST_HEADER):
        if rest != "":
            kind = kind + rest[:1]
            rest = rest[1:].lstrip(PADDING)
    path = text[colon + 1 :].strip(PADDING)
    return {"kind": kind, "path": path} if rest == "" and kind in HEADERS and path != "" else None


def section_files(header: Object, destination: str, added: str) -> list[Object]:
    if len(header) == 0:
        return []
    path = header["path"]
    if header["kind"] == "DeleteFile":
        return [{"path": path, "access": "delete"}]
    arrow = path.find("->", 1) if header["kind"] == "MoveFile" else -1
    if arrow > 0:
        return [
            {"path": path[:arrow].strip(PADDING), "access": "delete"},
            {"path": path[arrow + 2 :].strip(PADDING), "access": "write"},
        ]
    written = {"path": destination or path, "access": "write", "newText": added}
    return [written] if destination == "" else [{"path": path, "access": "delete"}, written]
