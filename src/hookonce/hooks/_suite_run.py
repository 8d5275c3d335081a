"""Running a suite, and telling tests that fail from tests that never ran."""

from __future__ import annotations

import re
import sys

from hookonce._process.lookup import which
from hookonce.hooks._system import end_of_output, run_to_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.hooks._suites import Suite

NOT_FOUND_CODES = (127, 9009)
# As sh, cmd, Yarn, Poetry, uv, PDM, Pipenv and Python say it.
NOT_FOUND = (
    r"\b{0}: (command )?not found|'{0}' is not (recognized|found)|command not found: {0}\b"
    r"|failed to spawn: `{0}`|command {0} could not be found|no module named {0}$"
)
# As pytest, unittest, Jest, Vitest, Mocha, Go and npm say it.
NO_TESTS = re.compile(
    r"^[= ]*no tests ran in |^NO TESTS RAN$|No tests found, exiting|^(Error: )?No test files found"
    r"|^no packages to test$|^\"?Error: no test specified|Missing script: \"?test\"?$",
    re.MULTILINE,
)
CANNOT_IMPORT = re.compile(r"ModuleNotFoundError|Cannot find (module|package)|Failed to (load|resolve)")
SOME_FAIL = re.compile(r"\bFAIL|\b[1-9]\d* (failed|failing|errors?)\b|\bfail [1-9]|^not ok ", re.MULTILINE)


class Failure:
    def __init__(self, suite: str, output: str) -> None:
        self.suite = suite
        self.output = output


def first_failure(suites: list[Suite], end: float | None) -> tuple[Failure | None, list[str]]:
    """Also a notice for each suite before it that could not run."""
    notices: list[str] = []
    for suite in suites:
        done = run_to_end(suite.command, suite.folder, end, suite.env)
        if done.code == 0:
            continue
        obstacle = None if done.code is None else _obstacle(suite, done.code, done.stderr)
        if obstacle is None:
            return Failure(suite.name, end_of_output(done)), notices
        notices.append(f"{suite.name} has tested nothing: {obstacle}")
    return None, notices


def _obstacle(suite: Suite, code: int, printed: str) -> str | None:
    output = re.sub(r"\x1b\[[0-9;]*m|\r", "", printed)
    if suite.lack and CANNOT_IMPORT.search(output):
        return suite.lack
    # A test's own output may hold any of the words below, and one command may run several suites.
    if SOME_FAIL.search(output):
        return None
    if NO_TESTS.search(output):
        return "it found no test"
    for runner in [*suite.runners, "pytest"]:
        if _is_missing(runner, output, suite.env["PATH"]):
            return f"{runner} is not installed"
    return f"a program is missing. {output.strip()[-300:]}" if code in NOT_FOUND_CODES else None


def _is_missing(runner: str, output: str, search_path: str) -> bool:
    if re.search(NOT_FOUND.format(re.escape(runner)), output, re.IGNORECASE | re.MULTILINE):
        return True
    # cmd says it in the system's language, and may exit with 1.
    is_quoted = f"'{runner}'" in output or f'"{runner}"' in output
    return sys.platform == "win32" and is_quoted and which(runner, search_path) is None
