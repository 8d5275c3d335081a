"""The time and memory of reading the last messages of a large transcript, in a new process."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance.transcripts import recorded_agents, restore
from hookonce._generated.transcripts import FORMATS
from sdks.tests.memory import peak_memory

MEGABYTE, ROUNDS = 10**6, 11
SIZES = (1, 200)
READING = """
import sys, time
from hookonce import HookEvent
start = time.perf_counter()
from hookonce import transcript
wire = {"event": "tool:before", "caller": sys.argv[1], "transcriptPath": sys.argv[2], "files": []}
assert len(transcript.messages(HookEvent(wire), last=20)) == 20
print((time.perf_counter() - start) * 1000)
"""


def grow(path: Path, conversation: bytes, megabytes: int) -> None:
    with path.open("wb") as file:
        for number in range(megabytes * MEGABYTE // len(conversation)):
            # Ids must differ, or the copies would count as one conversation.
            file.write(conversation.replace(b'id":"', b'id":"%d' % number))


def main() -> None:
    print("agent", *(f"ms at {size} MB" for size in SIZES), "ratio", "peak MB", sep="\t")
    for agent in [each for each in recorded_agents() if not FORMATS[each].keys() & {"layout", "segments"}]:
        with tempfile.TemporaryDirectory() as home:
            path = restore(agent, Path(home))[0]
            conversation, command = path.read_bytes(), [sys.executable, "-c", READING, agent, str(path)]
            times = []
            for size in SIZES:
                grow(path, conversation, size)
                times.append(statistics.median(float(subprocess.check_output(command)) for _ in range(ROUNDS)))
            figures = [*times, times[-1] / times[0], peak_memory(command, b"", {}) / MEGABYTE]
        print(agent, *(f"{figure:.1f}" for figure in figures), sep="\t")


if __name__ == "__main__":
    main()
