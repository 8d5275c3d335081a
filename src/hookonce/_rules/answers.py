"""What a rule says once it holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
    from hookonce._rules.judge import Match

LONGEST_DEED = 160
NEXT_STEP = "Follow this rule, and do not work around it. If you cannot, tell the person."


def answer_to(match: Match, action: str) -> Object:
    """`action` is block, ask, context or notice."""
    name, text = match.rule["name"], match.rule["says"].strip()
    if action == "context":
        return {"action": "context", "context": text}
    if action == "notice":
        return {"action": "approve", "notice": f"Rule {name}: {text}"}
    deed = match.deed if len(match.deed) <= LONGEST_DEED else match.deed[:LONGEST_DEED] + "…"
    text += "" if text.endswith((".", "!", "?")) else "."
    if not match.is_certain:
        message = f"Rule {name} may apply to {deed}, and only a run would tell: {text} Write the call out plainly."
    elif action == "ask":
        message = f"Rule {name} asks before {deed}: {text}"
    else:
        message = f"Rule {name} blocks {deed}: {text}" + ("" if "prompt" in match.rule else f" {NEXT_STEP}")
    return {"action": action, "message": message}
