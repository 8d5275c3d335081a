"""Finding a line of the log, and showing what it holds."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from hookonce._core.outcome import HOLDING
from hookonce._person.log_lines import records
from hookonce._person.terminal import CannotDo, moment_of, say_under
from hookonce._project import FILE_NAME, LOCAL_NAME, SetupError, project_of, read_file
from hookonce._project.lines import statements
from hookonce._state import state_path
from hookonce._state.decisions import FOLDER

Record = dict[str, Any]


def record_named(name: str | None) -> Record:
    """Without a name, the last refusal in this project."""
    if name is None:
        project = project_of(".")
        found = next((x for x in records() if x.get("project") == project and x.get("given") in HOLDING), None)
        if found is None:
            raise CannotDo(f"The log has no refusal in {project}.")
        return found
    name = name.strip().lower()
    found = next((record for record in records(name) if record["id"] == name), None)
    if found is None:
        raise CannotDo(f"The log in {state_path(FOLDER)} has no decision {name}.")
    return found


def refusals_in(record: Record) -> list[Record]:
    return [cause for cause in record.get("by", []) if cause["action"] in HOLDING]


def name_of(cause: Record) -> str:
    """What the dispatcher itself says is no hook's."""
    return str(cause.get("name", "(hookonce)"))


def is_meant(name: str, typed: str) -> bool:
    """`guard/push` goes by either half too."""
    return typed in (name, *name.split("/"))


def outcome_of(record: Record) -> str:
    """In a word."""
    if record["kind"] != "decision":
        return str(record["kind"])
    if any("error" in cause for cause in record.get("by", [])):
        return "failed, block" if record["given"] in HOLDING else "failed"
    if record.get("allowed"):
        return "let through"
    return "ask as block" if (record["asked"], record["given"]) == ("ask", "block") else str(record["given"])


def subject_of(record: Record) -> str:
    """The call in a few words, or else the event."""
    call = record.get("call", {})
    paths = " ".join(file["path"] for file in call.get("files", []))
    tool = " ".join(filter(None, [call.get("nativeTool"), paths or call.get("arguments")]))
    return str(call.get("command") or tool or record.get("event", ""))


def show_call(record: Record) -> None:
    call = record.get("call", {})
    say_under("When", f"{moment_of(record['time']):%Y-%m-%d %H:%M:%S}")
    rows = {
        "Agent": record.get("agent"),
        "Project": record.get("project"),
        "Folder": call.get("cwd") if call.get("cwd") != record.get("project") else None,
        "Tool": call.get("nativeTool"),
        "Command": call.get("command"),
        "Files": "\n".join(f"{file['access']} {file['path']!r}" for file in call.get("files", [])),
        "With": call.get("arguments"),
    }
    for label, text in rows.items():
        say_under(label, text or "")


def show_cause(cause: Record) -> None:
    kind = "Rule" if "file" in cause or "/" in cause.get("name", "") else "Hook" if "name" in cause else "From"
    how = "failed" if "error" in cause else cause["action"]
    place = next(_places_of(cause), "")
    say_under(kind, f"{name_of(cause)}: {how}{', final' * cause.get('final', False)}{place and f' ({place})'}")
    say_under("", cause.get("error") or cause.get("message") or "")


def _places_of(cause: Record) -> Iterator[str]:
    """Its file and line, as the file is now."""
    if "name" not in cause or "folder" not in cause:
        return
    key = ["rules", cause["name"]] if "file" in cause else ["hooks", cause["name"].partition("/")[0]]
    paths = [cause["file"]] if "file" in cause else [os.path.join(cause["folder"], x) for x in (FILE_NAME, LOCAL_NAME)]
    for path in paths:
        try:
            text = (read_file(path) or b"").decode("utf-8-sig", errors="replace")
        except SetupError:
            continue
        starts = (start for steps, start, _ in statements(text) if steps[:2] == key)
        yield from (f"{path}:{text.count(chr(10), 0, start) + 1}" for start in starts)
    yield paths[0]
