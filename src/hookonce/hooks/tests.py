"""Run the tests when the agent finishes, and keep it working while they fail, a few times at most.

Usage: python -m hookonce.hooks.tests [OPTIONS]

  --run COMMAND  the shell command, run in the project. By default that of each Rust, Go, Python or Node package
  --retries N    how often in one turn the agent is sent back (3). Then it may stop, and the person is told
"""

from __future__ import annotations

from hookonce import approve, keep_working, paths
from hookonce.hooks._background import waits_for_subagents
from hookonce.hooks._options import run_with_options
from hookonce.hooks._project_files import MOST_FILES_WITHOUT_GIT, fingerprint
from hookonce.hooks._retries import Retries
from hookonce.hooks._suite_run import first_failure
from hookonce.hooks._suites import Suite, suites_of
from hookonce.hooks._system import deadline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--run": "", "--retries": 3}
TOO_MANY_FILES = f"With over {MOST_FILES_WITHOUT_GIT:,} files outside git, it will run again even if none changes."


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event not in ("turn:stop", "agent:stop") or waits_for_subagents(event):
        return None
    root, end = paths.resolve(paths.project_root(event)), deadline()
    retries = Retries(event, root, options["--run"])
    if event.reason != "completed":
        retries.end_turn(retries.given_up_at)
        return None
    if retries.given_up_at and retries.given_up_at == fingerprint(root, end):
        retries.end_turn(retries.given_up_at)
        return approve(notice="No file has changed since the tests failed, so they were not run again.")
    suites = [Suite(options["--run"], root, root)] if options["--run"] else suites_of(root, end)
    failure, notices = first_failure(suites, end)
    if failure is None:
        retries.end_turn()
        return approve(notice="\n".join(notices)) if notices else None
    if event.can("keep_working") and retries.take(options["--retries"]):
        message = f"{failure.suite} fails. Fix the cause before you finish.\n\n{failure.output}"
        return keep_working(message, notice="\n".join(notices) or None)
    # After the run, which may itself write files, and in the time that was kept for the answer.
    files = fingerprint(root, None)
    retries.end_turn(files)
    notices += [f"The agent has stopped, and {failure.suite} fails.", *([] if files else [TOO_MANY_FILES])]
    return approve(notice="\n".join(notices))


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
