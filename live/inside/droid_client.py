"""Gives Droid one prompt as an editor would, and leaves when the turn ends. Only then does its prompt hook fire.

Usage: droid_client.py MODEL PROMPT
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

DROID = ["droid", "exec", "--input-format", "stream-jsonrpc", "-o", "stream-jsonrpc"]
HEAD = {"jsonrpc": "2.0", "factoryApiVersion": "1.0.0", "type": "request"}


def main(model: str, prompt: str) -> None:
    with subprocess.Popen(DROID, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as droid:

        def request(method: str, **params: Any) -> None:
            line = json.dumps({**HEAD, "id": method, "method": f"droid.{method}", "params": params})
            print(line, file=droid.stdin, flush=True)

        request("initialize_session", machineId="local", cwd=os.getcwd(), modelId=model, autonomyLevel="high")
        for line in droid.stdout or ():
            print(line, end="", flush=True)
            if json.loads(line).get("id") == "initialize_session":
                request("add_user_message", text=prompt)
            if "agent_turn_completed" in line:
                break
        droid.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
