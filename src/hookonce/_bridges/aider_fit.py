"""Whether an Aider still has what aider_launcher.py wraps, and still goes through it. Aider promises no Python API."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from .aider_edits import FORMS

# Each method of Coder that is wrapped or relied on: its parameters, and the names that its code must use.
METHODS = {
    "run": ("self with_message preproc", "run_one"),
    "run_one": ("self user_message preproc", "preproc_user_input send_message reflected_message max_reflections"),
    "preproc_user_input": ("self inp", "is_command"),
    "send_message": ("self inp", "apply_updates run_shell_commands cur_messages partial_response_content"),
    "apply_updates": ("self", "prepare_to_edit apply_edits"),
    "prepare_to_edit": ("self edits", ""),
    "run_shell_commands": ("self", "handle_shell_commands shell_commands"),
    "handle_shell_commands": ("self commands_str group", "splitlines confirm_ask run_cmd"),
}
IO_METHODS = {
    "confirm_ask": ("self question default subject explicit_yes_required group allow_never", "yes never_prompts"),
    "write_text": ("self filename content max_retries initial_delay", ""),
    "tool_warning": ("self message strip", ""),
}
# Its own apply_edits does nothing.
NOT_EDITING = ("Coder", "HelpCoder")


def misfits() -> list[str]:
    try:
        import aider.coders
        import aider.io

        return [
            *_method_misfits(aider.coders.Coder, METHODS),
            *_method_misfits(aider.io.InputOutput, IO_METHODS),
            *_coder_misfits(aider.coders.Coder, aider.coders.__all__),
        ]
    except (ImportError, AttributeError) as error:
        return [str(error)]


def _method_misfits(owner: type, methods: dict[str, tuple[str, str]]) -> Iterator[str]:
    for name, (parameters, names) in methods.items():
        label = f"{owner.__name__}.{name}"
        method = inspect.unwrap(getattr(owner, name, object))
        if not inspect.isfunction(method):
            yield f"{label} is gone"
            continue
        actual = list(inspect.signature(method).parameters)
        if actual != parameters.split():
            yield f"{label} takes ({', '.join(actual)}), not ({', '.join(parameters.split())})"
        yield from (f"{label} no longer uses {each}" for each in names.split() if each not in method.__code__.co_names)


def _coder_misfits(base: type, coders: list[Any]) -> Iterator[str]:
    for coder in coders:
        for name in METHODS:
            if getattr(coder, name, None) is not getattr(base, name, None):
                yield f"{coder.__name__} has a {name} of its own"
        if coder.apply_edits.__qualname__.split(".")[0] not in (*FORMS, *NOT_EDITING):
            yield f"{coder.__name__} makes edits of an unknown form"
