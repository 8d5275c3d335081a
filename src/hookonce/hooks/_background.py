"""Whether a stop is only a pause."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import HookEvent


def waits_for_subagents(event: HookEvent) -> bool:
    """The agent stops again when they have ended. A background shell does not count: a dev server never ends."""
    tasks = event.raw.get("background_tasks")
    if event.event != "turn:stop" or event.reason != "completed" or not isinstance(tasks, list):
        return False
    return any(isinstance(task, dict) and task.get("status") == "running" and _is_subagent(task) for task in tasks)


def _is_subagent(task: dict[str, object]) -> bool:
    """Qwen Code lists only subagents, and gives them no `type`."""
    return task["type"] == "subagent" if "type" in task else "agent_type" in task
