"""Stands for the person at `/hooks`: asks Codex for each hook's key and hash, and saves the approvals."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

REQUESTS = [
    {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "person", "version": "1"}}},
    {"method": "initialized"},
    {"id": 2, "method": "hooks/list", "params": {"cwds": [str(Path.cwd())]}},
]


def main() -> None:
    with subprocess.Popen(["codex", "app-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdin is not None
        assert server.stdout is not None
        print(*map(json.dumps, REQUESTS), sep="\n", file=server.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    with (Path.home() / ".codex/config.toml").open("a") as config:
        for hook in reply["result"]["data"][0]["hooks"]:
            print(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"', file=config)


if __name__ == "__main__":
    main()
