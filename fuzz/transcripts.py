"""Transcripts, in each format that is a file of text. The first byte chooses the agent."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from pathlib import Path

from conformance.transcripts import FOLDER, recorded_agents
from hookonce._core.dialect import load_dialect
from hookonce._dispatch._foreign.calls import native_calls
from hookonce._generated.transcripts import FORMATS
from hookonce.transcript import NotKnown
from hookonce.transcript._messages import messages_in
from hookonce.transcript._records import Conversation

AGENTS = [agent for agent in recorded_agents() if FORMATS[agent].get("layout") != "sqlite"]
TEXTS = [next(iter(json.loads((FOLDER / f"{agent}.json").read_bytes())["files"].values())) for agent in AGENTS]
SEEDS = [bytes([number]) + text.encode() for number, text in enumerate(TEXTS)]


def check(data: bytes) -> None:
    agent = AGENTS[sum(data[:1]) % len(AGENTS)]
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(NotKnown):
        path = Path(folder, "journal", "0000000000000001.jsonl")
        path.parent.mkdir()
        path.write_bytes(data[1:])
        os.utime(path, (0, 0))  # or the reader waits for the rest of a cut line
        conversation = Conversation(agent, folder if "segments" in FORMATS[agent] else str(path))
        conversation.on_damage = lambda _: None
        messages = list(messages_in(conversation))
        assert messages
        for message in messages:
            assert isinstance(message.text, str)
            assert (message.kind == "call") == bool(message.tool)
            assert message._event is None or native_calls(message._event, load_dialect("claude-code"))
