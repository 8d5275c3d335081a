"""The agents' `[transcript]`, `[form]` and `[start]`, as modules that load fast."""

from __future__ import annotations

import re
from typing import Any

from codegen import GENERATED, BuildError
from codegen.data import Data
from codegen.model import AgentFile
from codegen.python_tables import table_literal

HEAD = '''# {generated}
"""By agent, from agents/*.toml. codegen/{model} describes the fields."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

{name}: dict[str, Object] = {table}
'''


def transcript_tables(data: Data) -> str:
    table = {agent: _transcript(agent, file) for agent, file in data.agents.items() if file.transcript}
    table = {agent: {**table.get(own.pop("like", ""), {}), **own} for agent, own in table.items()}
    return HEAD.format(generated=GENERATED, model="transcript_model.py", name="FORMATS", table=table_literal(table))


def form_tables(data: Data) -> str:
    table = {agent: _form(file) for agent, file in data.agents.items() if agent in data.listings}
    return HEAD.format(generated=GENERATED, model="form_model.py", name="FORMS", table=table_literal(table))


def start_tables(data: Data) -> str:
    table = {agent: file.start.model_dump() for agent, file in data.agents.items() if file.start}
    return HEAD.format(generated=GENERATED, model="start_model.py", name="STARTS", table=table_literal(table))


def _transcript(agent: str, file: AgentFile) -> dict[str, Any]:
    assert file.transcript
    for expression in filter(None, (each for x in file.transcript.message for each in (x.text_in, x.exit_code_in))):
        if re.compile(expression).groups != 1:
            raise BuildError(f"agents/{agent}.toml: transcript.message: {expression!r} needs exactly one group")
    return {
        **file.transcript.model_dump(exclude_defaults=True),
        "dialect": file.installed_dialect().id,
        "moved_by": {**file.config.moved_by, **file.transcript.moved_by},
        "windows_folders": file.config.windows_folders,
    }


def _form(file: AgentFile) -> dict[str, Any]:
    """Its `dialects` are those in which people write hooks, if it has any, with the usual one first."""
    bridged = file.bridge.dialect if file.bridge else None
    dialects = [each.id for each in file.dialect if each.id != bridged and not each.short_form]
    return {
        **file.form.model_dump(),
        "dialects": dialects or [bridged],
        "skipped_events": file.config.skipped_events,
        "shell": "sh" if file.config.entry.shell == "sh" else "bash",
        "windows_shells": file.config.entry.windows_shells,
    }
