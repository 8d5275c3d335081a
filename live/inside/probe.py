"""The hook under test. It notes each event, and answers as /exchange/plan.json says.

A step of the plan has `on` (fields that the event must have) and an `answer`, or `crash`.
"""

from __future__ import annotations

import json
import os
import sys
import time
from pathlib import Path

from hookonce import HookEvent, approve, read, render, respond

EXCHANGE = Path("/exchange")


def is_repeated_stop(event: HookEvent, plan_name: str) -> bool:
    """Where the agent does not say so, the probe counts for itself."""
    if event.event not in ("turn:stop", "agent:stop") or event.stop_hook_active is not None:
        return bool(event.stop_hook_active)
    mark = EXCHANGE / f"stopped-{plan_name}-{event.event}-{event.native_event}"
    was_there = mark.exists()
    mark.touch()
    return was_there


def main() -> None:
    plan_name = (sys.argv[1:] or ["plan.json"])[0]
    plan = json.loads((EXCHANGE / plan_name).read_bytes())
    event = read(plan["on_error"])
    wire = event.to_dict()
    steps = [step for step in plan["steps"] if all(wire.get(key) == value for key, value in step["on"].items())]
    step = steps[0] if steps and not is_repeated_stop(event, plan_name) else {}
    answer = step.get("answer", approve())
    applied = render(event, answer).applied if "answer" in step else None
    note = {"event": wire, "env": dict(os.environ), "applied": applied}
    (EXCHANGE / f"event-{time.time_ns()}-{os.getpid()}.json").write_text(json.dumps(note))
    print("a stray print")
    if step.get("crash"):
        raise RuntimeError("PROBE-CRASH")
    respond(answer)


if __name__ == "__main__":
    main()
