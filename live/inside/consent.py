"""A person who runs the command that a refusal gives, at a terminal, and answers yes."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

COMMAND = r"(?:in their own terminal|Once): (sh \S+ allow [0-9a-f]{10})"


def allow_as_told(request: str) -> None:
    """What the terminal showed is left in /exchange/terminal.txt."""
    import pty

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    # An agent that can ask gets no command, though headless it has nobody to ask.
    told = request if re.search(COMMAND, request) else subprocess.getoutput("sh .hookonce/run why")
    line = re.findall(COMMAND, told)[-1]
    subprocess.run(["/bin/sh", "-c", line], stdin=terminal, stdout=terminal, stderr=terminal, cwd="/", timeout=60)
    Path("/exchange/terminal.txt").write_bytes(os.read(keyboard, 65536))
