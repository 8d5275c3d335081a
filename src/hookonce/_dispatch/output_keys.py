"""Where the agents' own answers have a decision, a reason or a changed call."""

from __future__ import annotations

NEW_INPUTS = ["hookSpecificOutput.updatedInput", "hookSpecificOutput.decision.updatedInput"]
TAKE_TEXT_AS_CONTEXT = ("prompt:submit", "session:start")


# Where the agents take a decision and its reason. To the dispatcher, a refusal in any agent's words is one under all.
DECISIONS = [
    "hookSpecificOutput.permissionDecision",
    "hookSpecificOutput.decision.behavior",
    "permissionDecision",
    "permission",
    "decision",
]
REASONS = ["hookSpecificOutput.permissionDecisionReason", "permissionDecisionReason", "reason", "stopReason"]
REFUSING_WORDS = ["deny", "block"]
