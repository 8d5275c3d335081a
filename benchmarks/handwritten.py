"""The README's hook as one would write it by hand, for Claude Code alone."""

import json
import sys

payload = json.load(sys.stdin)
if "git push --force" in payload.get("tool_input", {}).get("command", ""):
    print(json.dumps({"decision": "block", "reason": "Use --force-with-lease on a branch of your own."}))
