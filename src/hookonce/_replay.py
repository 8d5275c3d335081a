"""Judging past conversations by today's rules and ready guards. Those only read, so nothing is run or changed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hookonce import HookEvent
from hookonce._core.dialect import load_dialect, native_name_of
from hookonce._core.event import event_without_call
from hookonce._core.outcome import HOLDING, failed
from hookonce._dispatch.causes import causes_of
from hookonce._dispatch.logged_call import LoggedCall
from hookonce._dispatch.ready import answer_of_ours
from hookonce._dispatch.selection import applies
from hookonce._dispatch.subject import Subject
from hookonce._project import Hook, project_of
from hookonce.transcript._messages import Message, gate_event, messages_in
from hookonce.transcript._places import conversations
from hookonce.transcript._records import Conversation, NotKnown

if TYPE_CHECKING:
    from hookonce._json_text import Object


@dataclass(frozen=True)
class Past:
    conversation: Conversation
    folder: str | None
    time: float


@dataclass(frozen=True)
class Stop:
    rule: str
    action: str
    message: str | None
    subject: str
    """The command, the paths or the prompt, with secrets masked."""
    past: Past


@dataclass
class Replay:
    hooks: list[Hook]
    project: str
    """Where a conversation counts as having been if its folder is not known."""
    calls: int = 0
    prompts: int = 0
    stops: list[Stop] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Why a conversation, or a part of one, was not judged."""

    def find(self, agents: Sequence[str], since: float, only_in: str | None) -> list[Past]:
        """The newest first."""
        found: list[Past] = []
        for agent in agents:
            try:
                found += (Past(*each) for each in conversations(agent, self.project))
            except NotKnown as error:
                self.unread.append(str(error))
        found = [past for past in found if past.time >= since]
        found = [past for past in found if not only_in or (past.folder and project_of(past.folder) == only_in)]
        return sorted(found, key=lambda past: -past.time)

    def judge(self, past: Past) -> None:
        problems: list[NotKnown] = []
        past.conversation.is_whole, past.conversation.on_damage = True, problems.append
        folder = past.folder or self.project
        root = project_of(folder) if os.path.isdir(folder) else folder
        try:
            for message in messages_in(past.conversation):
                self.calls += message.kind == "call"
                self.prompts += message.kind == "prompt"
                if event := _event_of(message, past.conversation, root, folder):
                    self.stops += self._stops(event, root, past)
        except NotKnown as error:
            problems.append(error)
        self.unread += dict.fromkeys(map(str, problems))

    def _stops(self, event: Object, root: str, past: Past) -> Iterator[Stop]:
        """Each as if the file had been in that conversation's project."""
        for hook in self.hooks:
            if hook.is_for(event["caller"]) and applies(hook, Subject(event)):
                for cause in causes_of(hook, _outcome(hook, event, root)):
                    if cause["action"] in HOLDING:
                        logged = LoggedCall(event, [form for each in self.hooks for form in each.masks], lambda: None)
                        message = logged.message(cause.get("message") or cause.get("error"))
                        yield Stop(cause["name"], cause["action"], message, _subject(logged, event), past)


def _event_of(message: Message, conversation: Conversation, root: str, folder: str) -> Object | None:
    if message.kind != "prompt":
        return gate_event(message, root, folder) if message.kind == "call" else None
    dialect = load_dialect(conversation.form["dialect"])
    event = event_without_call({}, {}, dialect, native_name_of("prompt:submit", dialect))
    return {**event, "event": "prompt:submit", "prompt": message.text, "cwd": folder, "projectDir": root}


def _outcome(hook: Hook, event: Object, root: str) -> Object:
    try:
        answer, rules = answer_of_ours(hook.table, root, HookEvent(event), [])
    except Exception as error:  # the dispatcher would have applied on_error too
        return failed(event, {"label": hook.name, "on_error": hook.on_error}, f"raised {error!r}")
    return {"answers": [answer or {"action": "approve"}], "error": None, "rules": rules}


def _subject(logged: LoggedCall, event: Object) -> str:
    call = logged.fields()
    if call is None:
        return logged.message(event["prompt"]) or ""
    rest = [file["path"] for file in call.get("files", [])] or [call.get("arguments", "")]
    return call.get("command") or " ".join([call["nativeTool"], *rest])
