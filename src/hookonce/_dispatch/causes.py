"""Which hook or rule said what. The log keeps these, and a grant names those that it lifts."""

from __future__ import annotations

from hookonce._core.outcome import HOLDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object
    from hookonce._project import Hook

# Among the rules that are left out, it stands for all that are not final.
EVERYTHING = "*"


def said_in(answer: Object) -> Object:
    """A context or an output may be a file's content, so neither is kept."""
    action = answer["action"]
    if action == "approve":
        action = "context" if answer.get("context") else "notice" if answer.get("notice") else action
    return {"action": action, "message": answer.get("message") or answer.get("notice")}


def causes_of(hook: Hook, outcome: Object) -> list[Object]:
    """Empty for a plain approval."""
    if "causes" in outcome:  # another dispatcher's
        return list(outcome["causes"])
    own = {"name": hook.name, "folder": hook.folder, "final": hook.is_final}
    if outcome["error"] is not None:
        action = "block" if any(each["action"] == "block" for each in outcome["answers"]) else "approve"
        asked = [{**own, **said_in(each)} for each in outcome["answers"][:-1]]
        return [*asked, {**own, "action": action, "error": outcome["error"]}]
    if hook.book is not None:
        return [{**own, **rule} for rule in outcome.get("rules", [])]
    if outcome.get("rules"):
        return [
            {**own, **rule, "name": f"{hook.name}/{rule['name']}", "final": hook.is_final or rule["final"]}
            for rule in outcome["rules"]
        ]
    return [{**own, **said} for said in map(said_in, outcome["answers"]) if said["action"] != "approve"]


def without_refusal(answer: Object) -> Object:
    """What an answer still does once the person has overruled it."""
    if answer["action"] not in HOLDING:
        return answer
    kept = {key: answer[key] for key in ("context", "input") if answer.get(key)}
    return {"action": "modify" if "input" in kept else "approve", **kept}
