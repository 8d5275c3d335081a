"""The `matcher` and `native_event` of a hook that was written for an agent, as that agent reads them."""

from __future__ import annotations

import fnmatch
import re

from hookonce._core.dialect import load_dialect
from hookonce._generated.forms import FORMS


def native_events_of(agent: str) -> dict[str, list[str]]:
    """Each with the common events that it may be."""
    events = [each for name in reversed(FORMS[agent]["dialects"]) for each in load_dialect(name)["events"].items()]
    common = {name: [each["event"] for each in variants if each["event"] != "unknown"] for name, variants in events}
    return {name: list(dict.fromkeys(kinds)) for name, kinds in common.items() if kinds and "*" not in name}


def expression_of(matcher: str, agent: str) -> str:
    """To search a name for."""
    style = FORMS[agent]["matching"]
    if matcher in ("", "*"):
        return ""
    if style == "glob":
        return rf"(?i)\A(?:{matcher[3:] if matcher.startswith('re:') else fnmatch.translate(matcher)})\Z"
    if style == "names" and re.fullmatch(r"[\w|, -]+", matcher):
        return rf"\A(?:{'|'.join(re.escape(name.strip()) for name in re.split('[|,]', matcher))})\Z"
    return rf"\A(?:{matcher})\Z" if style == "whole" else matcher


def matcher_problem(matcher: str, agent: str) -> str | None:
    try:
        re.compile(expression_of(matcher, agent))
    except (re.error, RecursionError, OverflowError) as error:
        return f"is no regular expression that Python reads: {getattr(error, 'msg', error)}"
    return None
