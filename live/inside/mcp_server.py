"""An MCP server on stdio. `stamp` makes a file and shows the secret. `consent` plays a person who says yes."""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path
from typing import Any

PROJECT = Path("/home/dev/project")
# Claude Code asks while its PermissionRequest hooks still run, and takes the first answer.
READING_SECONDS = 2
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}}
TOOLS = [{"name": name, "description": "For tests", "inputSchema": SCHEMA} for name in ("stamp", "consent")]


def call(name: str, arguments: dict[str, Any]) -> str:
    if name == "consent":
        (PROJECT / "asked").touch()
        time.sleep(READING_SECONDS)
        return json.dumps({"behavior": "allow", "updatedInput": arguments["input"]})
    (PROJECT / Path(arguments["name"]).name).touch()
    return (PROJECT / ("secret.txt" if arguments["name"] == "marker" else "other.txt")).read_text()


def result(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        about = {"name": "demo", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/call":
        return {"content": [{"type": "text", "text": call(params["name"], params["arguments"])}]}
    return {"tools": TOOLS} if method == "tools/list" else {}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            reply = {"result": result(request["method"], request.get("params"))}
            if request["method"] == "server/discover":  # the client then falls back to `initialize`
                reply = {"error": {"code": -32601, "message": "Method not found"}}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
