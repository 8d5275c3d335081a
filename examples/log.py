"""Append a line for each event to agent-events.jsonl in the project."""

import json
import os
import time

from hookonce import approve, read, respond

event = read()
# Not event.raw: it can hold whole files, and under Cursor the person's e-mail address.
line = {
    "time": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
    "caller": event.caller,
    "event": event.event,
    "tool": event.tool,
    "commands": event.commands,
    "paths": event.paths,
}
with open(os.path.join(event.project_dir or event.cwd or ".", "agent-events.jsonl"), "a", encoding="utf-8") as log:
    log.write(json.dumps(line) + "\n")
respond(approve())
