"""Runs an agent on a terminal, as a person who presses Enter at every prompt, and leaves when the turn ends.

Usage: [PERSON_TYPES=TEXT] person.py [--refuse] [--type MARK TEXT] PROMPT_MARK COMMAND...

With --refuse the person leaves at the first prompt instead. With --type they first enter TEXT, once MARK is shown.
"""

from __future__ import annotations

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

SETTLE_SECONDS = 1


def main(prompt_mark: bytes, command: list[str], refuses: bool, typing: list[str]) -> None:
    keyboard, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
    env = {**os.environ, "TERM": "xterm"}
    agent = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=env)
    screen = b""
    while not Path("/exchange/done").exists() and agent.poll() is None:
        if select.select([keyboard], [], [], SETTLE_SECONDS)[0]:
            shown = os.read(keyboard, 65536)
            sys.stdout.buffer.write(shown)
            sys.stdout.flush()
            screen += shown
        if typing and typing[0].encode() in screen:
            for keys in (typing[1].encode(), b"\r"):
                time.sleep(SETTLE_SECONDS)
                os.write(keyboard, keys)
            typing = []
        if prompt_mark in screen:
            Path("asked").touch()
            if refuses:
                break
            time.sleep(SETTLE_SECONDS)
            os.write(keyboard, os.environb.get(b"PERSON_TYPES", b"") + b"\r")
            screen = b""
    time.sleep(SETTLE_SECONDS)
    agent.terminate()


if __name__ == "__main__":
    is_refusing = sys.argv[1] == "--refuse"
    rest = sys.argv[1 + is_refusing :]
    typed, (mark, *words) = (rest[1:3], rest[3:]) if rest[0] == "--type" else ([], rest)
    main(mark.encode(), words, is_refusing, typed)
