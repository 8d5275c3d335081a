"""What a child has printed, and how it ended."""

from __future__ import annotations

from hookonce._sdk.payload import MAX_BYTES

KEPT_OF_STDERR = 64 * 1024


class Finished:
    def __init__(self) -> None:
        self.code: int | None = None
        """None if it had to be ended. Below 0, the signal that ended it."""
        self.fault: str | None = None
        """Why it had to be ended, as the end of a sentence about it."""
        self.is_held_open = False
        """A process that it left running still has its stdout or stderr."""
        self.printed = bytearray()
        self.remarked = bytearray()

    @property
    def stdout(self) -> str:
        return self.printed.decode("utf-8", "replace")

    @property
    def stderr(self) -> str:
        """Only its end, if it is long."""
        return self.remarked.decode("utf-8", "replace")

    def keep(self, piece: bytes, is_stdout: bool) -> None:
        if not is_stdout:
            self.remarked[:] = (self.remarked + piece)[-KEPT_OF_STDERR:]
        elif len(self.printed) <= MAX_BYTES:
            self.printed += piece
        if len(self.printed) > MAX_BYTES:
            self.fault = f"printed more than {MAX_BYTES >> 20} MiB"
