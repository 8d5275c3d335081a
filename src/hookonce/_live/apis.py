"""One reply of the scripted model, in each API that the agents speak.

A reply is `{"text": …}`, or a call: `{"name": …, "args": …}`, where `args` is text for a free-form tool.
Each function gives the events of a stream. The last one is also the whole reply, where the API has that.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Api = Callable[[Json, str, bool], list[Json]]


def anthropic(reply: Json, call_id: str, is_streamed: bool) -> list[Json]:
    if "text" in reply:
        block: Json = {"type": "text", "text": ""}
        whole, delta = {**block, **reply}, {"type": "text_delta", **reply}
    else:
        block = {"type": "tool_use", "id": f"toolu_{call_id}", "name": reply["name"], "input": {}}
        whole = {**block, "input": reply["args"]}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["args"])}
    ending = {"stop_reason": "end_turn" if "text" in reply else "tool_use"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "scripted", "usage": usage}
    if not is_streamed:
        return [{**message, "content": [whole], **ending}]
    return [
        {"type": "message_start", "message": {**message, "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(reply: Json, call_id: str, is_streamed: bool) -> list[Json]:
    if "text" in reply:
        item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", **reply}]}
    else:
        item = {"call_id": call_id, **{key: reply[key] for key in ("name", "namespace") if key in reply}}
        if isinstance(reply["args"], str):
            item.update(type="custom_tool_call", input=reply["args"])
        else:
            item.update(type="function_call", arguments=json.dumps(reply["args"]))
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def openai_chat(reply: Json, call_id: str, is_streamed: bool) -> list[Json]:
    message: Json = {"role": "assistant", "content": reply.get("text")}
    if "text" not in reply:
        if isinstance(reply["args"], str):
            call = {"type": "custom", "custom": {"name": reply["name"], "input": reply["args"]}}
        else:
            call = {"type": "function", "function": {"name": reply["name"], "arguments": json.dumps(reply["args"])}}
        message["tool_calls"] = [{"index": 0, "id": call_id, **call}]
    ending = {"index": 0, "finish_reason": "stop" if "text" in reply else "tool_calls"}
    head = {"id": call_id, "created": 1, "model": "scripted", "object": "chat.completion" + ".chunk" * is_streamed}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    if not is_streamed:
        return [{**head, "choices": [{**ending, "message": message}], "usage": usage}]
    return [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{**ending, "delta": {}}], "usage": usage},
    ]


def gemini(reply: Json, call_id: str, is_streamed: bool) -> list[Json]:
    part = reply if "text" in reply else {"functionCall": reply}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}]}]


APIS: dict[str, Api] = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    "enerateContent": gemini,
}
