"""The format of `[transcript]` in agents/*.toml: where an agent keeps its conversations, and how to read them.

A transcript is a sequence of *records*, each a JSON object. Paths and patterns are as in model.py. Of several paths,
the first that has a value is used.
"""

from __future__ import annotations

from typing import Literal, Optional

from codegen.model_base import Pattern, Several, Table


class Condition(Table):
    when: Pattern = {}
    unless: list[Pattern] = []


class MessageRule(Condition):
    """How a record gives a message. Of the rules for one kind and one `each`, the first that holds is used."""

    kind: Literal["prompt", "reply", "call", "result"]
    each: Optional[str] = None
    """A list in the record. The rule is tried once for each item, which its paths call `part`."""
    text: Several[str] = []
    text_in: Optional[str] = None
    """A regular expression. Where it matches the text, its group is the text."""
    is_piece: bool = False
    """The texts of neighbouring records are one message."""
    id: Several[str] = []
    tool: Several[str] = []
    """All of these that have a value, joined by `__`, are the tool's name in the dialect."""
    as_tool: Optional[str] = None
    """That name, where the transcript has another."""
    input: Several[str] = []
    arguments: dict[str, Several[str]] = {}
    """In place of `input`: where each of the dialect's arguments is. `$text` is the text."""
    cwd: Several[str] = []
    exit_code: Several[str] = []
    exit_code_in: Optional[str] = None
    """A regular expression whose group is the exit code, in the text."""
    failed: list[Pattern] = []


class Folder(Table):
    """Where a conversation took place: at `path` in one of its first records, or in a file of its own."""

    path: Several[str] = []
    """With none, that file is the folder's name."""
    file: Optional[str] = None
    """From the transcript's folder, or from the transcript if that is one. `$name` is that folder's name, and `$file`
    the transcript itself."""


class Mark(Table):
    """The agent has written all that came before a payload like `when`, once a record has that payload's value."""

    when: Pattern
    payload: str
    record: str


class Transcript(Table):
    like: Optional[str] = None
    """An agent from which it takes all keys that it does not give."""
    evidence: Literal["run", "docs", "reports"]
    files: Several[str]
    """Every transcript, with wildcards. Without `~/`, it is in the project."""
    session: Optional[str] = None
    """The one of `$session`, for an event that names none. `$digits` is that id without its dashes."""
    moved_by: dict[str, str] = {}
    """Beside those of `[config]`."""
    folder: Optional[Folder] = None

    layout: Literal["lines", "document", "sqlite", "marked", "files"] = "lines"
    """lines: a record on each. document: a list of them under `records`. sqlite: what the query `records` gives for
    a session, the newest first. marked: text, in which `marks` tell the kinds of lines apart. files: each of the
    `segments` is one."""
    records: Optional[str] = None
    sessions: Optional[str] = None
    """For sqlite: a query for each session's id, folder and last time, in seconds."""
    marks: dict[str, str] = {}
    """By the start of a line, its record's `mark`. The rest is its `text`. Lines with none have the mark `text`."""
    segments: Optional[str] = None
    """The transcript is a folder, and these files in it are its parts."""
    first_segment: Optional[str] = None
    """Without one whose name starts so, the agent has dropped the conversation's start."""
    starts: Optional[Pattern] = None
    """In a file of several conversations, the record at which one starts."""
    repeats: bool = False
    """A message may be written again under its id, and the last one counts."""

    message: list[MessageRule] = []
    catches_up: Optional[Mark] = None
    """For an agent that writes with a delay, and has no reply in a stop's payload."""
    joins_replies: bool = False
    """The reply in a stop's payload may be all of the turn's replies."""
    succeeded: Optional[Condition] = None
    """Payloads after a command that mean exit code 0, though they give none."""
