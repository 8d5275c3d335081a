"""What a test has to say differently on Windows."""

import shlex
import subprocess
import sys

import pytest

from sdks.tests.packages import IS_WINDOWS

# It lasts longer than a test waits.
SLEEP = [sys.executable, "-Sc", "import time; time.sleep(150)"] if IS_WINDOWS else ["/bin/sleep", "150"]
SLEEP_LINE = subprocess.list2cmdline(SLEEP) if IS_WINDOWS else shlex.join(SLEEP)
# A shell line whose programs all hold the shell's outputs, and one of which the shell does not wait for.
TWO_SLEEPS = f'start "" /b {SLEEP_LINE} & {SLEEP_LINE}' if IS_WINDOWS else f"{SLEEP_LINE} & {SLEEP_LINE}; true"


def windows_lacks(what: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


needs_other_toolchains = pytest.mark.skipif(IS_WINDOWS, reason="on Windows the tests set up only Node")
