"""Finding a conversation: that of an event, or all on this machine."""

from __future__ import annotations

import os

from hookonce._core.values import first_text
from hookonce._generated.transcripts import FORMATS
from hookonce._state import home_path
from hookonce.transcript._records import Conversation, NotKnown, first_records, rows_of, whole_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import HookEvent
    from hookonce._json_text import Object


def conversation_of(event: HookEvent) -> Conversation:
    form = FORMATS.get(event.caller)
    if form is None:
        raise NotKnown(f"hookonce cannot read the conversations of the agent {event.caller}")
    if event.transcript_path:
        return Conversation(event.caller, event.transcript_path)
    session = event.session_id
    if "session" not in form or not session or not session.replace("-", "").replace("_", "").isalnum():
        raise NotKnown("the agent does not say at this event where the conversation is")
    pattern = form["session"].replace("$session", session).replace("$digits", session.replace("-", ""))
    found = _files(pattern, form, "") if "*" in pattern else []
    return Conversation(event.caller, found[0] if found else _at_home(pattern, form), session)


def conversations(agent: str, project: str) -> Iterator[tuple[Conversation, str | None, float]]:
    """Each with its folder, if that is known, and the time of its last change. Raises NotKnown."""
    form = FORMATS[agent]
    for pattern in form["files"]:
        for path in _files(pattern, form, project):
            if "sessions" in form:
                for session, folder, time in rows_of(path, form["sessions"]):
                    yield Conversation(agent, path, session), folder, time or 0
            elif os.path.exists(path):
                folder = _folder_of(path, form.get("folder")) if pattern.startswith("~") else project
                yield Conversation(agent, path), folder, os.path.getmtime(path)


def _at_home(path: str, form: Object) -> str:
    return home_path(path, form["moved_by"], form["windows_folders"])


def _files(pattern: str, form: Object, project: str) -> list[str]:
    import glob

    start, star, rest = pattern.partition("*")
    folder, _, name = start.rpartition("/")
    folder = _at_home(folder, form) if folder.startswith("~") else os.path.join(project, folder)
    return sorted(glob.glob(os.path.join(glob.escape(folder), name + star + rest)))


def _folder_of(path: str, where: Object | None) -> str | None:
    if where is None:
        return None
    try:
        if "file" not in where:
            return next(filter(None, (first_text(each, where["path"], {}) for each in first_records(path))), None)
        base = path if os.path.isdir(path) else os.path.dirname(path)
        name = where["file"].replace("$name", os.path.basename(base))
        text = whole_file(path if name == "$file" else os.path.join(base, name))
    except NotKnown:
        return None
    return first_text(text, where["path"], {}) if "path" in where else text.strip() or None
