"""A child that passes its time is late, however it ends after that."""

import os
import time

from hookonce._process import child, posix_child
from tests.machine import needs_sh

pytestmark = needs_sh


def test_one_that_a_closed_pipe_would_end_is_late(monkeypatch):
    script = "trap 'exit 0' PIPE; while :; do echo flood >&2; done"
    close = posix_child._close
    monkeypatch.setattr(posix_child, "_close", lambda ends: (close(ends), time.sleep(0.1)))
    done = child.run_child(["sh", "-c", script], b"", os.environ, 0.2)
    assert (done.code, done.fault) == (None, "did not answer within 0.2 s")
