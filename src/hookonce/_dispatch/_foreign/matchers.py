"""Whether an agent would start a hook with this matcher for this payload."""

from __future__ import annotations

import re

from hookonce._core.dialect import TOOL_EVENTS
from hookonce._core.values import first_text
from hookonce._generated.forms import FORMS
from hookonce._project.foreign import expression_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object


def is_matched(matcher: str, event: Object, is_translated: bool) -> bool:
    """In doubt it is. Other agents have other words for kinds of notification or subagent."""
    form = FORMS[event["caller"]]
    path = form["matched"].get(event.get("nativeEvent"))
    if event["event"] in TOOL_EVENTS and path is None:
        name = event.get("nativeTool")
    elif is_translated and event["event"] not in (*TOOL_EVENTS, "session:start"):
        return True
    else:
        name = first_text(event["raw"], [path] if path else [], {})
    expression = expression_of(matcher, event["caller"])
    return name is None or any(re.search(expression, each) for each in [name, *form["aliases"].get(name, [])])
