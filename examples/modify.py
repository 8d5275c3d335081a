"""Run pnpm where the model asks for npm. An agent that cannot rewrite a call tells the model to."""

from __future__ import annotations

import re

from hookonce import Answer, HookEvent, modify, run


def prefer_pnpm(event: HookEvent) -> Answer | None:
    if event.event != "tool:before" or not event.commands:
        return None
    command = "\n".join(event.commands)
    changed = re.sub(r"(?m)^npm (?=install|run|test)", "pnpm ", command)
    return modify({"command": changed}) if changed != command else None


run(prefer_pnpm, on_error="approve")
