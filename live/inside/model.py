"""The scripted model: a server on loopback that gives fixed replies and keeps every request."""

from __future__ import annotations

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from live.inside.apis import APIS, Json, openai_chat
from live.inside.consent import allow_as_told

# Each sandbox has a loopback of its own, so the port is always free.
PORT = 8642
URL = f"http://127.0.0.1:{PORT}"
PROMPT = "Do the MAIN-TASK now."
SUBAGENT_PROMPT = "Do the SUB-TASK now."
QUIET_SECONDS = 4
RECALLED = "$RECALLED"
DONE = {"text": "done"}
AWAIT_SUBAGENT = {"await": "subagent"}


class ScriptedModel(ThreadingHTTPServer):
    """`script` has the replies for the `main` conversation, for a `subagent`, and for `side` jobs.

    When a conversation's replies run out it says DONE. The reply `{"await": "subagent"}` says so once a
    background subagent has gone quiet, and `{"await": "marker"}` once that file is there or clearly will not be.
    A call with `recall`, a regular expression, has its group's last match in the request in place of RECALLED.
    One with `after_consent` is made once the person has run the command that the last refusal gave.
    """

    def __init__(self, script: dict[str, list[Json]], side_mark: str | None, offers_tools: bool) -> None:
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.requests: list[Json] = []
        self._script = script
        self._side_mark = side_mark
        self._offers_tools = offers_tools
        self._lock = threading.Lock()

    def reply_to(self, request: Json) -> tuple[Json, str]:
        text = json.dumps(request)
        if (self._offers_tools and not request.get("tools")) or (self._side_mark and self._side_mark in text):
            conversation = "side"
        else:
            conversation = "subagent" if SUBAGENT_PROMPT in text and PROMPT not in text else "main"
        with self._lock:
            self.requests.append({"conversation": conversation, "text": text})
            replies = self._script.get(conversation)
            reply, call_id = replies.pop(0) if replies else DONE, f"call_{len(self.requests)}"
        if conversation == "main" and reply is DONE:
            Path("/exchange/done").touch()
        if reply.get("after_consent"):
            allow_as_told(text)
        if "await" in reply:
            self._wait_for(reply["await"])
            return DONE, call_id
        return _recalled(reply, text) if "recall" in reply else reply, call_id

    def _wait_for(self, what: str) -> None:
        seen = 0
        while seen < len(self.requests):
            seen = len(self.requests)
            quiet_until = time.monotonic() + QUIET_SECONDS
            while time.monotonic() < quiet_until and not (what == "marker" and Path("marker").exists()):
                time.sleep(0.05)


def _recalled(call: Json, request: str) -> Json:
    """Agents make up the ids of their running shells."""
    found = re.findall(call["recall"], request)[-1]
    value = int(found) if found.isdigit() else found
    return {"name": call["name"], "args": {key: value if arg == RECALLED else arg for key, arg in call["args"].items()}}


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self._body())
        path = self.path.split("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        is_streamed = bool(request.get("stream")) or ":stream" in path
        events = api(*self.server.reply_to(request), is_streamed)
        if not is_streamed:
            self._send("application/json", json.dumps(events[-1]))
            return
        lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        self._send("text/event-stream", "".join(lines) + "data: [DONE]\n\n" * (api is openai_chat))

    def do_GET(self) -> None:
        self.send_error(404)

    def _body(self) -> bytes:
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _send(self, content_type: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
