"""How often the agent was sent back. It is kept as state, since each stop starts a new process."""

from __future__ import annotations

from hookonce import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import HookEvent


class Retries:
    """Not every agent says that it was sent back, so the state also says whether the turn has ended."""

    def __init__(self, event: HookEvent, root: str, command: str) -> None:
        self._event = event
        self._name = repr(("hookonce.hooks.tests", event.agent_id, root, command))
        try:
            with state.session(event, self._name) as values:
                kept = dict(values)
        except state.StateError:
            kept = {}
        # After we let the agent stop, another hook may keep the same turn going.
        self._count: int = 0 if kept.get("ended") and not event.stop_hook_active else kept.get("count", 0)
        self.given_up_at: str | None = kept.get("givenUpAt")
        """The fingerprint of the project's files when the agent last stopped with failing tests."""

    def take(self, most: int) -> bool:
        if self._count >= most:
            return False
        # With nowhere to count, only the agent's own word can end the loop.
        return self._save({"count": self._count + 1}) or self._event.stop_hook_active is False

    def end_turn(self, given_up_at: str | None = None) -> None:
        self._save(
            {"count": self._count, "ended": True, "givenUpAt": given_up_at} if self._count or given_up_at else {}
        )

    def _save(self, kept: dict[str, object]) -> bool:
        try:
            with state.session(self._event, self._name) as values:
                values.clear()
                values.update(kept)
        except state.StateError:
            return False
        return True
