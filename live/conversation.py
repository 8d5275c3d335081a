"""One conversation under each agent that keeps a transcript, and a small copy of that for the quick tests."""

from __future__ import annotations

import contextlib
import copy
import json
import sqlite3
from dataclasses import replace
from pathlib import Path

from codegen.tools import CACHE
from conformance.transcripts import REFUSED_COMMAND
from hookonce._generated.transcripts import FORMATS
from hookonce.transcript._messages import applying_rules
from live.agent import PYTHON, Json
from live.runner import Runner
from live.sandbox import Outcome
from live.scenarios import COMMAND, FAILING_COMMAND

READER = f"{PYTHON} /opt/suite/live/inside/reader.py"
# Longer texts and lists are the agent's own instructions, which are not ours to keep.
LONGEST_TEXT, KEPT_OF_TEXT, LONGEST_LIST = 250, 24, 20
TABLES = ("session", "sessions", "message", "messages", "part")


def held(runner: Runner) -> Outcome:
    """A command runs, one fails and one is refused. The model replies, is sent back, and replies again."""
    calls = [runner.agent.shell(command, "open") for command in (COMMAND, FAILING_COMMAND, REFUSED_COMMAND)]
    speaker = copy.copy(runner)
    speaker.agent = replace(runner.agent, calls={"talk": [*calls, {"text": "FIRST-REPLY"}]})
    return speaker.run(tool="talk", hooks=[READER])


def recording_of(runner: Runner, run: Outcome) -> Json:
    """Its files by their paths from HOME. A database is the SQL that makes it."""
    home, form = run.folder / "home", FORMATS[runner.caller]
    starts = [pattern[2:] if pattern.startswith("~") else f"project/{pattern}" for pattern in form["files"]]
    files = {}
    for path in (path for pattern in starts for path in home.glob(pattern)):
        base = path if path.is_dir() else path.parent
        for each in sorted(path.glob(form["segments"])) if path.is_dir() else [path]:
            files[each] = _small_copy(each, form)
        if (beside := form.get("folder", {}).get("file", "$file")) != "$file":
            sidecar = (base / beside.replace("$name", base.name)).resolve()
            files[sidecar] = _small_copy(sidecar, {"layout": "document" if sidecar.suffix else "marked"})
    named = {path.relative_to(home).as_posix(): text.replace(str(CACHE), "/opt") for path, text in files.items()}
    return {"version": runner.installed.version, "files": named}


def _small_copy(path: Path, form: Json) -> str:
    layout = form.get("layout", "lines")
    if layout == "sqlite":
        return _dump(path)
    text = path.read_text("utf-8")
    if layout != "lines":
        return text if layout == "marked" else json.dumps(_shortened(json.loads(text)))
    kept, seen = [], set()
    for record in map(json.loads, text.splitlines()):
        if (kind := record.get("type")) not in seen or any(applying_rules(form["message"], record)):
            kept.append(json.dumps(_shortened(record), separators=(",", ":")) + "\n")
        seen.add(kind)
    return "".join(kept)


def _shortened(value: object, depth: int = 0) -> object:
    if isinstance(value, dict):
        return {key: _shortened(item, depth + 1) for key, item in value.items() if key not in ("tools", "toolsAdded")}
    if isinstance(value, list):
        return [_shortened(item, depth + 1) for item in value] if len(value) <= LONGEST_LIST or depth < 2 else []
    return value[:KEPT_OF_TEXT] if isinstance(value, str) and len(value) > LONGEST_TEXT else value


def _dump(path: Path) -> str:
    lines = []
    with contextlib.closing(sqlite3.connect(path)) as base:
        for (table,) in base.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table in TABLES:
                names = [each[0] for each in base.execute(f"SELECT * FROM {table}").description]
                names = [name for name in names if name not in ("system_prompt", "extension_data")]
                lines.append(f"CREATE TABLE {table} ({', '.join(names)});")
                rows = base.execute(f"SELECT {', '.join(f'quote({name})' for name in names)} FROM {table}")
                lines += [f"INSERT INTO {table} VALUES ({', '.join(row)});" for row in rows]
    return "\n".join(lines) + "\n"
