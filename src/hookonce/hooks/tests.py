"""Run the tests when the agent finishes, and keep it working while they fail, a few times at most.

Usage: python -m hookonce.hooks.tests [OPTIONS]

  --run COMMAND  the shell command, run in the project. By default that of Cargo, Go, npm or pytest
  --retries N    how often in one turn the agent is sent back (3). Then it may stop, and the person is told
"""

from __future__ import annotations

import hashlib
from pathlib import Path

from hookonce import approve, keep_working, paths
from hookonce._state import save_state, state_file
from hookonce.hooks._options import run_with_options
from hookonce.hooks._system import deadline, run_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--run": "", "--retries": 3}
USUAL = {
    "Cargo.toml": "cargo test --quiet",
    "go.mod": "go test ./...",
    **dict.fromkeys(["pyproject.toml", "pytest.ini", "setup.py"], "pytest -q"),
    "package.json": "npm test",
}


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event not in ("turn:stop", "agent:stop"):
        return None
    root = paths.project_root(event)
    command = options["--run"] or next((USUAL[name] for name in USUAL if Path(root, name).exists()), None)
    if command is None:
        raise ValueError(f"cannot tell how to test {root}; give --run COMMAND")
    retries = Retries(event, root, command)
    passed, output = run_program(command, root, deadline()) if event.reason == "completed" else (True, "")
    if not passed and event.can("keep_working") and retries.take(options["--retries"]):
        return keep_working(f"`{command}` fails. Fix the cause before you finish.\n\n{output}")
    retries.end_turn()
    return None if passed else approve(notice=f"The agent has stopped, and `{command}` fails.")


class Retries:
    """Counts in a file, since each stop starts a new process, and not every agent says that it was sent back."""

    def __init__(self, event: HookEvent, root: str, command: str) -> None:
        key = repr((event.caller, event.session_id, event.agent_id, root, command))
        self._name = "retries-" + hashlib.sha256(key.encode()).hexdigest()[:24]
        self._was_sent_back = event.stop_hook_active
        try:
            count, _, state = Path(state_file(self._name)).read_text().partition(" ")
            # After we let the agent stop, another hook may keep the same turn going.
            self._count = 0 if state == "ended" and not self._was_sent_back else int(count)
        except (OSError, ValueError):
            self._count = 0

    def take(self, most: int) -> bool:
        if self._count >= most:
            return False
        # With nowhere to count, only the agent's own word can end the loop.
        return self._save(f"{self._count + 1} going") or self._was_sent_back is False

    def end_turn(self) -> None:
        self._save(f"{self._count} ended" if self._count else None)

    def _save(self, text: str | None) -> bool:
        try:
            if text is None:
                Path(state_file(self._name)).unlink(missing_ok=True)
            else:
                save_state(text.encode(), self._name)
        except OSError:
            return False
        return True


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
