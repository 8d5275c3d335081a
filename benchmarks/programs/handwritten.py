"""For Claude Code alone, with no library."""

import json
import sys

payload = json.load(sys.stdin)
given = payload.get("tool_input", {})
if payload["hook_event_name"] == "PostToolUse":
    is_refused = "PRIVATE KEY" in payload["tool_response"].get("stdout", "")
else:
    is_refused = "git push --force" in given.get("command", "") or "PRIVATE KEY" in given.get("content", "")
if is_refused:
    print(json.dumps({"decision": "block", "reason": "Refused by policy."}))
