from __future__ import annotations

import agentseam


def handle(event: agentseam.Event) -> agentseam.Decision:
    if event.event == "post_tool":
        is_refused = "PRIVATE KEY" in event.raw["tool_response"].get("stdout", "")
    else:
        is_refused = "git push --force" in (event.command or "") or "PRIVATE KEY" in (event.content or "")
    return agentseam.Decision.deny("Refused by policy.") if is_refused else agentseam.Decision.allow()


agentseam.run(handle)
