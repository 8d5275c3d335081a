"""A lone Python guard that fails, in the agent's own settings: no dispatcher stands behind it."""

import pytest

from live.agent import PROJECT, PYTHON

# Libraries such as typer and rich put in an excepthook of their own.
GUARD = """import sys
from hookonce import approve, read, respond

event = read(on_error="block")
sys.excepthook = lambda *error: print("a pretty traceback", file=sys.stderr)
if event.event == "tool:before":
    open("judged", "w").close()
    if sys.argv[1] == "crash":
        raise RuntimeError("a fault of the guard")
respond(approve())
"""


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_guard_that_replaces_the_excepthook_and_raises_blocks(runner):
    control, crashed = (
        runner.run(hooks=[f"{PYTHON} {PROJECT}/guard.py {ending}"], files={"project/guard.py": GUARD})
        for ending in ("answer", "crash")
    )
    assert (control.made("judged"), control.made("marker")) == (True, True)
    assert (crashed.made("judged"), crashed.made("marker")) == (True, False)
