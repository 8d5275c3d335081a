"""Stop shell commands that destroy work or the machine. A guard rail, not a sandbox.

--skip RULE        switch a rule off: delete, push, discard, device, download or permissions
--allow FOLDER     treat this folder as throwaway, like those in /tmp
--protect BRANCH   refuse to delete it or push to it with --force-with-lease, as for main and master
--ask              ask the person, where the guard would block
--unknown ANSWER   ask (the default), block or approve, where it cannot tell what a command does

The first three may be repeated.
"""

from __future__ import annotations

from hookonce import ask, block
from hookonce.hooks._guard import RULES, Guard
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--skip": [], "--allow": [], "--protect": [], "--ask": False, "--unknown": "ask"}


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event not in ("tool:before", "permission:request"):
        return None
    validate(options)
    findings = Guard(event, options["--skip"], options["--allow"], options["--protect"]).findings()
    for finding in findings:
        if finding.is_certain:
            return ask(finding.message) if options["--ask"] else block(finding.message)
    if findings and options["--unknown"] != "approve":
        return block(findings[0].message) if options["--unknown"] == "block" else ask(findings[0].message)
    return None


def validate(options: Options) -> None:
    if options["--unknown"] not in ("ask", "block", "approve"):
        raise ValueError(f"--unknown takes ask, block or approve, not {options['--unknown']!r}")
    for rule in options["--skip"]:
        if rule not in RULES:
            raise ValueError(f"{rule!r} is no rule; use one of: {', '.join(RULES)}")


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, "block")
