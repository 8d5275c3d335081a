"""Write a coding-agent hook once. It does the same thing under every agent.

from hookonce import block, run

def handle(event):
    if any("git push --force" in command for command in event.commands):
        return block("Use --force-with-lease on a branch of your own.")

run(handle, on_error="block")
"""

from __future__ import annotations

from hookonce._process.hook import read, respond, run
from hookonce._sdk.answers import (
    AnswerError,
    Response,
    approve,
    ask,
    block,
    context,
    halt,
    keep_working,
    modify,
    native,
    render,
    replace_output,
    skip_prompt,
)
from hookonce._sdk.event import FileAccess, HookEvent, ShellProgram, ToolOutput, TouchedPath, parse
from hookonce._sdk.payload import ParseError, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._generated.types import Action as Action
    from hookonce._generated.types import Answer as Answer
    from hookonce._generated.types import Caller as Caller
    from hookonce._generated.types import EventName as EventName
    from hookonce._generated.types import OnError as OnError

    __version__: str
else:

    def __getattr__(name):
        # These need `typing` or `importlib.metadata`, which a hook should pay for only if it asks.
        if name in ("Action", "Answer", "Caller", "EventName", "OnError"):
            from hookonce._generated import types

            return getattr(types, name)
        if name == "__version__":
            from importlib.metadata import version

            return version("hookonce")
        raise AttributeError(f"module 'hookonce' has no attribute {name!r}")


__all__ = [
    "AnswerError",
    "FileAccess",
    "HookEvent",
    "ParseError",
    "Response",
    "ShellProgram",
    "TooLarge",
    "ToolOutput",
    "TouchedPath",
    "approve",
    "ask",
    "block",
    "context",
    "halt",
    "keep_working",
    "modify",
    "native",
    "parse",
    "read",
    "render",
    "replace_output",
    "respond",
    "run",
    "skip_prompt",
]
