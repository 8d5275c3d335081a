"""Keep the agent from changing its hooks or switching them off. A guard rail, not a sandbox.

Usage: python -m hookonce.hooks.lock [OPTIONS]

  --protect PATTERN  one more file that the hooks need, as in .gitignore
"""

from __future__ import annotations

from hookonce import ask, block, paths
from hookonce.hooks._lock import changed_files, locked_commands
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--protect": []}
RULES = ["person", "commands", "agents", "files"]
# No grant lifts it. Otherwise one careless yes would be a yes to everything.
FINAL_RULES = ("person",)


def handle(event: HookEvent, options: Options) -> Answer | None:
    return next(iter(refusals(event, options).values()), None)


def refusals(
    event: HookEvent,
    options: Options,
    left_out: Sequence[str] = (),
    set_up: Callable[[], tuple[str, list[str]]] | None = None,
) -> dict[str, Answer]:
    """By rule, the strongest first. `set_up` gives the project, and the files of its hooks."""
    if event.event not in ("tool:before", "permission:request"):
        return {}
    found = dict(locked_commands(event))
    answers = {"person": block(found.pop("person"))} if "person" in found else {}
    if "files" not in left_out:
        found.update(changed_files(event, options["--protect"], set_up or (lambda: (paths.project_root(event), []))))
    return {**answers, **{rule: ask(message) for rule, message in found.items() if rule not in left_out}}


def validate(options: Options) -> None:
    paths.Patterns(options["--protect"], ".")


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="block")
