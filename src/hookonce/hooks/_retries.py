"""How often the agent was sent back. It is kept in a file, since each stop starts a new process."""

from __future__ import annotations

import hashlib
from pathlib import Path

from hookonce._state import save_state, state_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import HookEvent


class Retries:
    """Not every agent says that it was sent back, so the file also says whether the turn has ended."""

    def __init__(self, event: HookEvent, root: str, command: str) -> None:
        key = repr((event.caller, event.session_id, event.agent_id, root, command))
        self._name = "retries-" + hashlib.sha256(key.encode()).hexdigest()[:24]
        self._was_sent_back = event.stop_hook_active
        self.given_up_at: str | None = None
        """The fingerprint of the project's files when the agent last stopped with failing tests."""
        try:
            count, state, *files = Path(state_file(self._name)).read_text().split()
            # After we let the agent stop, another hook may keep the same turn going.
            self._count = 0 if state == "ended" and not self._was_sent_back else int(count)
            self.given_up_at = files[0] if files else None
        except (OSError, ValueError):
            self._count = 0

    def take(self, most: int) -> bool:
        if self._count >= most:
            return False
        # With nowhere to count, only the agent's own word can end the loop.
        return self._save(f"{self._count + 1} going") or self._was_sent_back is False

    def end_turn(self, given_up_at: str | None = None) -> None:
        self._save(f"{self._count} ended {given_up_at or ''}" if self._count or given_up_at else None)

    def _save(self, text: str | None) -> bool:
        try:
            if text is None:
                Path(state_file(self._name)).unlink(missing_ok=True)
            else:
                save_state(text.encode(), self._name)
        except OSError:
            return False
        return True
