"""Which answers an agent honours for one event, and the template of each."""

from __future__ import annotations

from hookonce._core.dialect import STOPS
from hookonce._core.values import first_variant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

PORTABLE_ACTIONS = [
    "approve",
    "block",
    "modify",
    "context",
    "ask",
    "skip_prompt",
    "replace_output",
    "keep_working",
    "halt",
]


def offered_templates(event: Object, dialect: Object, entry: Object, call: Object | None) -> Object:
    """The template for each action that works here, and for `notice` if the agent shows one."""
    withheld = []
    if event["event"] in STOPS and event.get("reason") == "aborted":
        withheld.extend(["keep_working", "block"])
    if call is None or call["spec"].get("modifiable") == []:
        withheld.append("modify")
    offered: Object = {"approve": {}}
    for action, names in {**dialect["answers"], **entry.get("answers", {})}.items():
        template = first_variant([dialect["templates"][name] for name in names], event)
        if template is not None and action not in withheld:
            offered[action] = template
    return offered


def honoured_actions(offered: Object) -> list[str]:
    return [action for action in PORTABLE_ACTIONS if action in offered]
