"""Passes Hermes's events to the hooks in hookonce.json, and applies their answers. hookonce replaces this file.

A tool call meets three points. Only `tool_request` may change it, so the hooks run there. Only `pre_tool_call` may
refuse it. `tool_execution` surrounds the tool, and may change its result.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from .starter import Answer, Call, Json, failure, joined, run_hooks

HOOK_LIST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "hookonce.json")
OBSERVED = ["on_session_start", "subagent_stop", "pre_approval_request", "pre_api_request", "post_api_request"]
CONTEXT_KEY = "hook_context"


class Verdict(NamedTuple):
    arguments: Json
    """The ones that it holds for."""
    answer: Answer


class Session:
    """What Hermes's events do not repeat."""

    def __init__(self, project: str, is_subagent: bool = False) -> None:
        self.project = project
        self.is_subagent = is_subagent
        self.was_kept_working = False
        self.was_verified = False


class Plugin:
    def __init__(self) -> None:
        self.sessions: dict[str, Session] = {}
        self.verdicts: dict[object, Verdict] = {}
        self.running: set[object] = set()

    def tool_request(self, **event: Any) -> Json | None:
        answer = self._judge(event)
        arguments = event["args"] if answer.input is None else answer.input
        self.verdicts[_call_key(event)] = Verdict(arguments, answer)
        return None if answer.input is None else {"args": arguments, "source": "hookonce"}

    def pre_tool_call(self, **event: Any) -> Json | None:
        try:
            answer = self._final_answer(event)
        except Exception as error:  # Hermes would log it, and run the tool.
            answer = failure(True, f"the plugin failed: {error!r}")
        self.verdicts[_call_key(event)] = Verdict(event["args"], answer)
        return {"action": "block", "message": _reason(answer)} if answer.is_refusal else None

    def tool_execution(self, next_call: Callable[[Json], Any], **event: Any) -> Any:
        key = _call_key(event)
        if key in self.running:  # A call of a parallel batch comes here twice, one inside the other.
            return next_call(event["args"])
        before = self.verdicts.pop(key, Verdict({}, Answer())).answer
        if before.is_refusal:  # Hermes obeys only the first plugin that speaks, and that one may have asked.
            return json.dumps({"error": _reason(before)})
        self.running.add(key)
        try:
            result = next_call(event["args"])
        finally:
            self.running.discard(key)
        after = self._send("post_tool_call", {**event, "result": result}, tool=event["tool_name"])
        if after.output is not None:
            result = json.dumps({"output": after.output}, ensure_ascii=False)
        return _with_context(result, joined([before.context, after.message, after.context]))

    def post_tool_call(self, **event: Any) -> None:
        self.verdicts.pop(_call_key(event), None)

    def pre_llm_call(self, **event: Any) -> Json | None:
        session = self._session(event)
        session.was_kept_working = session.was_verified = False
        context = self._send("pre_llm_call", event).context
        return {"context": context} if context else None

    def pre_verify(self, **event: Any) -> Json | None:
        answer = self._send("pre_verify", event)
        session = self._session(event)
        session.was_verified = answer.action != "keep_working"
        if session.was_verified:
            return None
        session.was_kept_working = True
        return {"action": "continue", "message": answer.message}

    def post_llm_call(self, **event: Any) -> None:
        session = self._session(event)
        facts = {"stopHookActive": session.was_kept_working}
        self._send("post_llm_call", event, facts, already_sent_as="pre_verify" if session.was_verified else None)

    def subagent_start(self, **event: Any) -> None:
        self.sessions[event.get("child_session_id") or ""] = Session(self._session(event).project, is_subagent=True)
        self._send("subagent_start", event)

    def on_session_finalize(self, **event: Any) -> None:
        self._send("on_session_finalize", event)
        self.sessions.pop(_session_id(event), None)

    def observe(self, name: str, /, **event: Any) -> None:
        self._send(name, event)

    def _final_answer(self, event: Json) -> Answer:
        verdict = self.verdicts.get(_call_key(event))
        if verdict is not None and verdict.arguments == event["args"]:
            answer = verdict.answer
        else:  # Another plugin changed the call.
            answer = self._judge(event)
            if answer.input not in (None, event["args"]) and not answer.is_refusal:
                told = f"Make this call instead: the same tool, with the arguments {json.dumps(answer.input)}"
                return answer._replace(action="block", message=told)
        if answer.action == "ask" and not _is_confirmed(event, answer.message):
            return answer.unconfirmed()
        return answer

    def _judge(self, event: Json) -> Answer:
        return self._send("pre_tool_call", event, {"canAsk": _can_ask()}, tool=event["tool_name"], is_gate=True)

    def _session(self, event: Json) -> Session:
        return self.sessions.setdefault(_session_id(event), Session(_working_folder(event)))

    def _send(self, name: str, event: Json, facts: Json | None = None, **about: Any) -> Answer:
        session = self._session(event)
        facts = {
            "sessionId": _session_id(event),
            "cwd": _working_folder(event),
            "projectDir": session.project,
            "isSubagent": session.is_subagent if _session_id(event) else None,
            **(facts or {}),
        }
        call = Call("hermes", name, event, facts, input_key="args", output_key="result", **about)
        answer = run_hooks([HOOK_LIST], call)
        if answer.notice:
            with contextlib.suppress(OSError, ValueError):  # A closed stderr must not cost the answer.
                print(answer.notice, file=sys.stderr, flush=True)
        return answer


def register(ctx: Any) -> None:
    plugin = Plugin()
    for name in OBSERVED:
        ctx.register_hook(name, functools.partial(plugin.observe, name))
    for hook in (
        plugin.pre_tool_call,
        plugin.post_tool_call,
        plugin.pre_llm_call,
        plugin.pre_verify,
        plugin.post_llm_call,
        plugin.subagent_start,
        plugin.on_session_finalize,
    ):
        ctx.register_hook(hook.__name__, hook)
    # A Hermes without middleware still obeys pre_tool_call, which then runs the hooks itself.
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("tool_request", plugin.tool_request)
        ctx.register_middleware("tool_execution", plugin.tool_execution)


def _session_id(event: Json) -> str:
    return str(event.get("session_id") or event.get("parent_session_id") or "")


def _call_key(event: Json) -> object:
    """A call from inside execute_code has no id, and stays in one thread."""
    return _session_id(event), event["tool_name"], event.get("tool_call_id") or threading.get_ident()


def _working_folder(event: Json) -> str:
    """Where Hermes's tools resolve a relative path. It follows the model's `cd`."""
    try:
        from tools.file_tools import _resolve_base_dir

        return str(_resolve_base_dir(event.get("task_id") or "default"))
    except Exception:  # It is private to Hermes.
        return os.getcwd()


def _can_ask() -> bool:
    """Under --yolo, and in a cron job, Hermes may answer its own question with yes."""
    try:
        from tools.approval import is_approval_bypass_active

        return not is_approval_bypass_active() and not os.environ.get("HERMES_CRON_SESSION")
    except Exception:
        return False


def _is_confirmed(event: Json, message: str) -> bool:
    """The `approve` directive would ask too, but a yes to it overrides the block of every later hook."""
    if not _can_ask():
        return False
    from tools.approval import request_tool_approval

    # Hermes shows only the reason, and remembers an "always" by it.
    reason = f"{message}\n{json.dumps(event['args'], ensure_ascii=False, default=str)}"
    return request_tool_approval(event["tool_name"], reason).get("approved") is True


def _reason(answer: Answer) -> str:
    """Hermes drops a block that has none."""
    return joined([answer.message or "Blocked by a hook.", answer.context], "\n\n")


def _with_context(result: Any, context: str) -> Any:
    """A result that is JSON stays JSON, because Hermes reads it too."""
    if not context:
        return result
    if isinstance(result, dict):  # Text and images.
        parts = [*result.get("content", []), {"type": "text", "text": context}]
        return {**result, "content": parts, "text_summary": joined([result.get("text_summary"), context])}
    with contextlib.suppress(ValueError, TypeError):
        return json.dumps({**json.loads(result), CONTEXT_KEY: context}, ensure_ascii=False)
    return f"{result}\n\n{context}"
