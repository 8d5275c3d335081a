"""The scripted model: a server on loopback that gives fixed replies and keeps every request."""

from __future__ import annotations

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from hookonce._live.apis import APIS, Json, openai_chat

PROMPT = "Do the MAIN-TASK now."
SUBAGENT_PROMPT = "Do the SUB-TASK now."
DONE = {"text": "done"}


class ScriptedModel(ThreadingHTTPServer):
    """`script` has the replies for the `main` conversation, a `subagent` and `side` jobs. Then it says DONE."""

    def __init__(self, script: dict[str, list[Json]], side_mark: str | None, offers_tools: bool, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests: list[Json] = []
        self.script = script
        self._side_mark = side_mark
        self._offers_tools = offers_tools
        self._lock = threading.Lock()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer would look this machine's name up

    def handle_error(self, request: Any, client_address: Any) -> None:
        """An agent may hang up at any time."""

    def reply_to(self, request: Json) -> tuple[Json, str]:
        text = json.dumps(request)
        if (self._offers_tools and not request.get("tools")) or (self._side_mark and self._side_mark in text):
            conversation = "side"
        else:
            conversation = "subagent" if SUBAGENT_PROMPT in text and PROMPT not in text else "main"
        with self._lock:
            self.requests.append({"conversation": conversation, "text": text})
            replies = self.script.get(conversation)
            reply, call_id = replies.pop(0) if replies else DONE, f"call_{len(self.requests)}"
        return self.given(reply, conversation, text), call_id

    def given(self, reply: Json, conversation: str, request: str) -> Json:
        """For a model whose script has more than replies."""
        return reply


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
