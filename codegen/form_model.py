"""The format of `[form]` in agents/*.toml: what a hook that was written for this agent expects, beyond its dialect."""

from __future__ import annotations

from typing import Any, Literal, Optional

from codegen.model_base import Several, Table


class Plan(Table):
    """The tool with which the model keeps a list of steps. Each step has a text and a `status`."""

    tool: str
    steps: str = "todos"
    text: Several[str] = ["content"]
    """A step's keys that have the text."""


class Form(Table):
    constants: dict[str, Any] = {}
    """Added to each payload. `$time` is the time as text, and `$milliseconds` as a number."""
    sent_as: dict[str, dict[str, str]] = {}
    """By dialect, the name that a payload has for a tool, if it is not the first of the dialect's for that job."""
    results: dict[str, Any] = {}
    """By common tool or `*`, a result with `$output` and `$path`, where the dialect's `output` does not say all."""
    plan: Optional[Plan] = None
    matching: Literal["search", "names", "whole", "glob"] = "search"
    """search: a regular expression, anywhere in the name. names: likewise, but plain names with `|` or `,` between
    them match exactly. whole: one for all of the name. glob: with wildcards, or `whole` after `re:`."""
    aliases: dict[str, Several[str]] = {}
    """By native tool, other names by which a matcher selects it."""
    matched: dict[str, str] = {}
    """By native event, the path to what a matcher is tried on. At a tool's event it is otherwise the tool's name."""
    usual_timeout: int = 60
    """The seconds that an imported hook gets if its entry names none."""
